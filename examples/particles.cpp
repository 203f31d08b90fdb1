// Runs particles.hpp on a shaken lattice.

#include "particles.hpp"

#include <cstdio>
#include <random>

#include "columns.hpp"

int main(int argc, char** argv) {
  using particles::Vector;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const particles::Exec exec;
  constexpr int kSide = 24;
  constexpr double kSpacing = 1.1;

  std::mt19937 random;
  const auto shaken = [&](int site) { return kSpacing * (site + std::uniform_real_distribution(0.4, 0.6)(random)); };
  std::vector<Vector> lattice(std::size_t{kSide} * kSide * kSide);
  for (int site = 0; Vector & position : lattice) {
    position = {shaken(site / kSide / kSide), shaken(site / kSide % kSide), shaken(site % kSide)};
    ++site;
  }
  const auto positions = to_view("positions", lattice);

  const particles::Neighbours neighbours = particles::find_neighbours(exec, positions, kSide * kSpacing);
  const Kokkos::View<Vector*> forces("forces", positions.size());
  particles::sum_forces(exec, positions, neighbours, forces);

  const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), forces);
  Vector net{};
  for (std::size_t i = 0; i < on_host.size(); ++i) net += on_host(i);
  std::printf("%zu particles have %td neighbours, and their forces cancel to %.6f\n", positions.size(),
              neighbours.lists.total(), norm(net));
}
