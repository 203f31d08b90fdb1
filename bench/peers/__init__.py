"""Times Serrate beside the hand loop and other libraries. See docs/peers.md."""
