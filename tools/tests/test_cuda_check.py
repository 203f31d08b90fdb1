import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from tools.tests.support import ToolTest

ROOT = Path(__file__).resolve().parents[2]
KERNEL = "namespace serrate {{ __global__ void copy(const {0}* x, {0}* y) {{ y[threadIdx.x] = x[threadIdx.x]; }} }}"


class CudaCheck(ToolTest):
    def setUp(self):
        """A copy of the script, whose set-up does nothing and whose build folder is its own."""
        super().setUp()
        shutil.copytree(ROOT / "ci", self.folder / "ci")
        shutil.copytree(ROOT / "tools", self.folder / "tools")
        shutil.copytree(ROOT / "cmake", self.folder / "cmake")
        self.fake_program("ci/setup", "")
        (self.folder / "kokkos").mkdir()
        (self.folder / "kokkos/KokkosCore_config.h").write_text("#define KOKKOS_ENABLE_CUDA\n")

    def check(self, *arguments, **environment):
        environment |= {"SERRATE_CACHE": str(self.folder / "cache"), "Kokkos_ROOT": str(self.folder / "kokkos")}
        command = [self.folder / "ci/cuda-check", *arguments]
        return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)

    def test_the_workflow_s_job_fails_if_it_gets_no_nvcc(self):
        (options,) = re.findall(r"script: \[.*cuda-check([^],]*)", (ROOT / ".github/workflows/ci.yml").read_text())
        self.fake_program("python3", "raise SystemExit('nothing can be installed')")
        result = self.check(*options.split(), PATH=f"{self.folder}:{os.defpath}")
        self.assertEqual(result.returncode, 2, result)
        self.assertIn("could not install nvcc", result.stderr)

    @unittest.skipUnless(shutil.which("nvcc"), "nvcc is not on the PATH")
    def test_a_narrow_kernel_fails_and_a_wide_one_passes(self):
        for element, status, words in (("float4", 0, "passes"), ("float", 1, "has no 128-bit global load")):
            (self.folder / "kernel.cpp").write_text(KERNEL.format(element))
            result = self.check(self.folder / "kernel.cpp")
            self.assertEqual(result.returncode, status, result)
            self.assertIn(words, result.stdout)

    @unittest.skipUnless(shutil.which("nvcc"), "nvcc is not on the PATH")
    def test_what_fast_math_would_change_fails_and_so_does_what_an_older_chip_lacks(self):
        for change, status, words in (
            ("v.x = sqrtf(v.x * v.y + v.z) / v.w", 0, "passes"),
            ("v.x = expf(v.x)", 1, "changes with --use_fast_math"),
            ("v.x = __reduce_add_sync(~0U, int(v.x))", 2, "does not compile as CUDA"),
        ):
            body = f"float4 v = x[threadIdx.x]; {change}; x[threadIdx.x + 32] = v;"
            (self.folder / "kernel.cpp").write_text(
                f"namespace serrate {{ __global__ void f(float4* x) {{ {body} }} }}"
            )
            result = self.check(self.folder / "kernel.cpp")
            self.assertEqual(result.returncode, status, result)
            self.assertIn(words, result.stdout + result.stderr)
