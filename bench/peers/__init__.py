"""Times Serrate beside PyTorch, FBGEMM, NestedTensor and NumPy. See docs/peers.md."""
