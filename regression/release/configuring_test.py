"""The CMake options, and what configuring says when it cannot go on."""

import re
import subprocess
from pathlib import Path

from regression.release.support import ROOT, configure, ninja
from tools.tests.support import ToolTest

LIBRARY_ONLY = ("SERRATE_BUILD_TESTS=OFF", "SERRATE_BUILD_BENCHMARKS=OFF")


class Configuring(ToolTest):
    def configure(self, *settings):
        return configure(ROOT, self.folder, *settings)

    def commands(self):
        return ninja(self.folder, "commands", "serrate")

    def programs(self, *settings):
        self.assertEqual(self.configure(*settings), "")
        return set(re.findall(r"(?m)^serrate_(properties|bench):", ninja(self.folder, "targets", "all")))

    def test_tests_and_benchmarks_are_each_an_option(self):
        self.assertEqual(self.programs("SERRATE_BUILD_TESTS=OFF"), {"bench"})
        self.assertEqual(self.programs(*LIBRARY_ONLY), set())
        self.assertEqual(self.programs("SERRATE_BUILD_TESTS=ON"), {"properties"})

    def test_a_shared_library_is_built_without_them(self):
        self.assertEqual(self.programs("BUILD_SHARED_LIBS=ON"), set())
        self.assertIn("a shared Serrate does not export", self.configure("SERRATE_BUILD_TESTS=ON"))

    def test_compile_options(self):
        for setting, flag in (("SERRATE_WARNINGS_AS_ERRORS=ON", "-Werror "), ("SERRATE_AVX512=OFF", "WITHOUT_AVX512")):
            self.assertEqual(self.configure(*LIBRARY_ONLY), "")
            self.assertNotIn(flag, self.commands())
            self.assertEqual(self.configure(setting), "")
            self.assertIn(flag, self.commands())

    def test_cuda_can_be_required(self):
        self.assertEqual(self.configure(*LIBRARY_ONLY), "")
        has_cuda = "--fmad=false" in self.commands()
        self.assertEqual("has no CUDA back end" in self.configure("SERRATE_REQUIRE_CUDA=ON"), not has_cuda)

    def test_every_missing_dependency_is_named_with_its_version_and_source(self):
        complaint = self.configure(*(f"CMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("Kokkos", "hwy", "xtensor")))
        for words in (
            "Kokkos 4.6 or later",
            "spack install kokkos",
            "Highway 1.2 or later",
            "libhwy-dev",
            "xtensor-dev",
        ):
            self.assertIn(words, complaint)

    def test_the_printed_prefix_has_a_highway_that_brings_no_c_library_along(self):
        prefix = Path(subprocess.check_output([ROOT / "ci/setup", "--print-prefix"], text=True).strip())
        if not prefix.exists():
            self.skipTest("ci/setup has unpacked nothing here")
        (self.folder / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(User CXX)\nfind_package(hwy 1.2 REQUIRED)\n"
            'file(GENERATE OUTPUT folder.txt CONTENT "$<TARGET_FILE_DIR:hwy::hwy>")\n'
        )
        subprocess.run(
            ["cmake", ".", f"-DCMAKE_PREFIX_PATH={prefix}"], cwd=self.folder, capture_output=True, check=True
        )
        # That folder enters the run path of the user's programs.
        libraries = {
            file.name.partition(".")[0] for file in Path((self.folder / "folder.txt").read_text()).glob("*.so*")
        }
        self.assertEqual(libraries - {"libhwy_contrib", "libhwy_test"}, {"libhwy"})
