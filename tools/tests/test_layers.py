import unittest
from pathlib import PurePosixPath

from tools.layers import ROOT, faults, includes_in, library_sources, repeated_types


class Layers(unittest.TestCase):
    def with_include(self, file, header):
        return faults([*includes_in(ROOT), (PurePosixPath(file), PurePosixPath(header))])

    def test_the_tree_keeps_the_rules(self):
        self.assertEqual(faults(includes_in(ROOT)), [])

    def test_each_type_has_one_definition(self):
        sources = library_sources(ROOT)
        self.assertEqual(repeated_types(sources), [])
        shared = "namespace serrate::detail {\nstruct Strip {};\n}  // namespace serrate::detail\n"
        (fault,) = repeated_types(sources | {"other.hpp": shared})
        self.assertIn("serrate::detail::Strip is defined in", fault)
        hidden = shared.replace("struct Strip {};", "namespace {\nstruct Strip {};\n}  // namespace")
        self.assertEqual(repeated_types(sources | {"other.cpp": hidden}), [])

    def test_each_rule_can_be_broken(self):
        for file, header, complaint in [
            ("optimized/src/engine/lists/lists.hpp", "ops/sort/sort.hpp", "an engine includes no op"),
            ("optimized/src/ops/reduce/entry.cpp", "ops/indexing/gather.hpp", "only ops/indexing/indexing.hpp"),
            ("optimized/src/ops/sort/entry.cpp", "ops/indexing/indexing.hpp", "ops/indexing, ops/sort"),
            ("optimized/src/engine/core/loop.hpp", "engine/host/stream.hpp", "include each other"),
            ("optimized/src/ops/sort/entry.cpp", "reference/sort.hpp", "neither the reference nor the tests"),
            ("optimized/include/serrate/sort.hpp", "engine/core/loop.hpp", "a public header includes no source"),
            ("reference/sort.hpp", "serrate/options.hpp", "neither the library nor the tests"),
        ]:
            with self.subTest(file=file, header=header):
                (fault,) = self.with_include(file, header)
                self.assertIn(complaint, fault)
