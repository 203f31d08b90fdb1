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
        self.fake_program("ci/setup", "")
        (self.folder / "KokkosCore_config.h").write_text("#define KOKKOS_ENABLE_CUDA\n")

    def check(self, *arguments, **environment):
        environment |= {"SERRATE_CACHE": str(self.folder / "cache"), "Kokkos_ROOT": str(self.folder)}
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
