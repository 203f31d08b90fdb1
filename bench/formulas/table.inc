// The table of the jobs that the including file defines, under the name that CMakeLists.txt gives that copy.

Kernels KERNELS() {
  return {.lennard_jones_double = lennard_jones,
          .yukawa_double = yukawa,
          .lennard_jones_float = lennard_jones,
          .yukawa_float = yukawa,
          .sparse_product = sparse_product,
          .momentum = momentum,
          .squares = squares,
          .pair_masses = pair_masses,
          .gaussian = gaussian,
          .black_scholes = black_scholes,
          .density = density,
          .best_edge = best_edge,
          .decay = decay,
          .track_lengths = track_lengths,
          .least_distance = least_distance,
          .log_loss = log_loss};
}
