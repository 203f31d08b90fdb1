"""The CMake options, presets and targets of release 0.1, and what configuring says when it cannot go on."""

import os
import re
import subprocess
from pathlib import Path

from tools.tests.support import ToolTest

ROOT = Path(__file__).resolve().parents[2]
CACHE = dict(re.findall(r"(?m)^(\w+):\w+=(.*)$", (Path(os.environ["SERRATE_BUILD"]) / "CMakeCache.txt").read_text()))
LIBRARY_ONLY = ("SERRATE_BUILD_TESTS=OFF", "SERRATE_BUILD_BENCHMARKS=OFF")
TESTS = {
    "serrate_properties",
    "serrate_regression",
    "serrate_accuracy",
    "attention",
    "dimuon",
    "pad_lists",
    "pad_muons",
}


class Configuring(ToolTest):
    def configure(self, *settings):
        """Returns what CMake complains of, on one line. Earlier settings stay."""
        found = [f"{name}={CACHE[name]}" for name in ("CMAKE_CXX_COMPILER", "Kokkos_DIR", "hwy_DIR") if name in CACHE]
        command = ["cmake", "--preset", "release", "-B", self.folder, *(f"-D{one}" for one in (*found, *settings))]
        result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        return " ".join(result.stderr.split()) if result.returncode != 0 else ""

    def ninja(self, *tool):
        return subprocess.check_output(["ninja", "-C", self.folder, "-t", *tool], text=True)

    def targets(self, *settings):
        self.assertEqual(self.configure(*settings), "")
        return set(re.findall(r"(?m)^(\w+):", self.ninja("targets", "all")))

    def test_presets(self):
        presets = subprocess.check_output(["cmake", "--list-presets"], cwd=ROOT, text=True)
        self.assertLessEqual({"release", "cuda", "sanitize", "coverage"}, set(re.findall(r'"(\w+)"', presets)))

    def test_tests_and_benchmarks_are_each_an_option(self):
        programs = TESTS | {"serrate_bench"}
        self.assertLessEqual(programs | {"serrate", "install"}, self.targets())
        self.assertEqual(self.targets("SERRATE_BUILD_TESTS=OFF") & programs, {"serrate_bench"})
        self.assertEqual(self.targets(*LIBRARY_ONLY) & programs, set())
        self.assertEqual(self.targets("SERRATE_BUILD_TESTS=ON") & programs, TESTS)

    def test_compile_options(self):
        for setting, flag in (("SERRATE_WARNINGS_AS_ERRORS=ON", "-Werror "), ("SERRATE_AVX512=OFF", "WITHOUT_AVX512")):
            self.assertEqual(self.configure(*LIBRARY_ONLY), "")
            self.assertNotIn(flag, self.ninja("commands", "serrate"))
            self.assertEqual(self.configure(setting), "")
            self.assertIn(flag, self.ninja("commands", "serrate"))

    def test_cuda_can_be_required(self):
        self.assertEqual(self.configure(*LIBRARY_ONLY), "")
        has_cuda = "--fmad=false" in self.ninja("commands", "serrate")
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
