import unittest

from tools.cuda_report import read_kernels

NAME = "_ZN6Kokkos11ParallelForIN7serrate6KernelEE"
LOAD = "ld.global.v4.u32 {%r1, %r2, %r3, %r4}, [%rd1];"
STORE = "st.global.v2.u64 [%rd2], {%rd3, %rd4};"


def faults(code, spilled=0, name=NAME):
    report = f"""ptxas info    : Function properties for {name}
    0 bytes stack frame, {spilled} bytes spill stores, 0 bytes spill loads
ptxas info    : Used 32 registers"""
    (kernel,) = read_kernels(f".entry {name}(\n)\n{{\n{code}\n}}", report)
    return kernel.faults()


class CudaReport(unittest.TestCase):
    def test_a_good_kernel_passes(self):
        self.assertEqual(faults(LOAD + STORE), [])

    def test_each_fault_is_named(self):
        self.assertEqual(faults(LOAD.replace("v4", "v2") + STORE), ["has no 128-bit global load"])
        self.assertEqual(faults(LOAD + STORE.replace("global", "local")), ["has no 128-bit global store"])
        self.assertEqual(faults(LOAD + STORE + "rem.s64 %rd1, %rd2, %rd3;"), ["divides 64-bit integers"])
        self.assertEqual(faults(LOAD + STORE, spilled=4), ["uses 4 bytes of local memory"])

    def test_a_kernel_that_writes_little_still_needs_wide_loads(self):
        name = NAME.replace("6Kernel", "5Equal")
        self.assertEqual(faults(LOAD, name=name), [])
        self.assertEqual(faults(STORE, name=name), ["has no 128-bit global load"])

    def test_a_reduction_must_not_wait_between_its_loads(self):
        name = NAME.replace("6Kernel", "9FoldTiles")
        loads = [f"ld.global.v2.u64 {{%rd{i}0, %rd{i}1}}, [%rd9];" for i in range(1, 5)]
        use = "add.s64 %rd7, %rd10, 1;"
        self.assertEqual(faults("".join([*loads, use]), name=name), [])
        self.assertEqual(faults("".join([loads[0], use, *loads[1:]]), name=name), ["has no 4 128-bit loads in flight"])
