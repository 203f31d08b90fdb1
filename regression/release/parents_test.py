"""Projects that take Serrate in with settings other than ours. They are only configured."""

import re
import subprocess
from pathlib import Path

from regression.release.support import BUILD, CACHE, ROOT, configure, ninja
from tools.tests.support import ToolTest

# The ways in which a project comes by its Kokkos. In none is a variable of Kokkos in scope before Serrate is found.
KOKKOS_SOURCES = {
    "found by Serrate": "",
    "found before": "block()\nfind_package(Kokkos REQUIRED)\nendblock()",
    "built here": """
        add_library(kokkoscore INTERFACE)
        target_include_directories(kokkoscore INTERFACE $<BUILD_INTERFACE:${Kokkos_DIR}> $<INSTALL_INTERFACE:include>)
        add_library(Kokkos::kokkoscore ALIAS kokkoscore)
        add_library(Kokkos::kokkos ALIAS kokkoscore)
    """,
}
MOCK_KOKKOS = """
    add_library(Kokkos::kokkos INTERFACE IMPORTED)
    add_library(Kokkos::kokkoscore INTERFACE IMPORTED)
    target_include_directories(Kokkos::kokkoscore INTERFACE ${CMAKE_CURRENT_LIST_DIR})
"""


class ParentTest(ToolTest):
    def configure(self, body, *settings):
        (self.folder / "CMakeLists.txt").write_text(
            f"cmake_minimum_required(VERSION 3.25)\nproject(Parent CXX)\n{body}\n"
        )
        return configure(self.folder, self.folder / "build", *settings)


class Subproject(ParentTest):
    def kernel_flags(self, build_type):
        """For each source of the library: whether it is optimised, and whether it checks the invariants."""
        self.assertEqual(self.configure(f'add_subdirectory("{ROOT}" serrate)', f"CMAKE_BUILD_TYPE={build_type}"), "")
        compiles = [line for line in ninja(self.folder / "build", "commands", "serrate").splitlines() if " -c " in line]
        return {(bool(re.search(r" -O[23] ", line)), "-DNDEBUG" not in line) for line in compiles}

    def test_the_kernels_are_optimised_unless_the_build_type_is_for_debugging(self):
        for build_type in ("", "None", "Release"):
            self.assertEqual(self.kernel_flags(build_type), {(True, False)}, build_type)
        for build_type in ("Debug", "Sanitize", "Races", "Coverage"):
            self.assertEqual(self.kernel_flags(build_type), {(False, True)}, build_type)


class OtherKokkos(ParentTest):
    def setUp(self):
        super().setUp()
        self.prefix = self.folder / "prefix"
        subprocess.run(["cmake", "--install", BUILD, "--prefix", self.prefix], capture_output=True, check=True)
        prefixes = Path(CACHE["Kokkos_DIR"]).parents
        header = next(file for prefix in prefixes for file in prefix.glob("include/**/KokkosCore_config.h"))
        self.config = header.read_text()
        self.version = int(re.search(r"#define KOKKOS_VERSION (\d+)", self.config)[1])

    def complaint(self, config, source=""):
        kokkos = self.folder / "kokkos"
        kokkos.mkdir(exist_ok=True)
        (kokkos / "KokkosCore_config.h").write_text(config)
        (kokkos / "KokkosConfig.cmake").write_text(MOCK_KOKKOS)
        (kokkos / "KokkosConfigVersion.cmake").write_text("set(PACKAGE_VERSION 9)\nset(PACKAGE_VERSION_COMPATIBLE ON)")
        body = f"{source}\nfind_package(Serrate REQUIRED)"
        return self.configure(body, f"Kokkos_DIR={kokkos}", f"CMAKE_PREFIX_PATH={self.prefix}")

    def with_version(self, version):
        return self.config.replace(f"KOKKOS_VERSION {self.version}", f"KOKKOS_VERSION {version}")

    def toggled(self, option):
        line = f"#define KOKKOS_ENABLE_{option}\n"
        return self.config.replace(line, "") if line in self.config else self.config + line

    def test_another_minor_version_is_refused_by_naming_both(self):
        major, minor = divmod(self.version // 100, 100)
        for way, source in KOKKOS_SOURCES.items():
            complaint = self.complaint(self.with_version(self.version + 100), source)
            self.assertRegex(complaint, rf"built on Kokkos {major}\.{minor} .* has Kokkos {major}\.{minor + 1} ", way)

    def test_another_back_end_or_layout_is_refused_by_name(self):
        for option in ("OPENMP", "CUDA", "DEBUG"):
            self.assertRegex(self.complaint(self.toggled(option)), f"built on Kokkos .*{option}")

    def test_what_still_links_is_accepted(self):
        for config in (self.with_version(self.version + 1), self.toggled("SERIAL"), self.toggled("DEBUG_BOUNDS_CHECK")):
            self.assertEqual(self.complaint(config), "")
