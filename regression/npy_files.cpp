#include <unistd.h>

#include <filesystem>
#include <fstream>

#include <gmock/gmock.h>

#include "npy.hpp"

namespace {

using namespace std::string_literals;
using testing::ElementsAre;

class NpyFile : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path_); }

  std::filesystem::path holding(const std::string& bytes) {
    std::ofstream(path_, std::ios::binary) << bytes;
    return path_;
  }

  std::filesystem::path saved(const std::string& descr, const std::string& shape, const std::string& data) {
    const std::string header = "{'descr': '" + descr + "', 'fortran_order': False, 'shape': " + shape + ", }\n";
    return holding("\x93NUMPY\x01\x00"s + static_cast<char>(header.size()) + '\0' + header + data);
  }

  static void expect_error(const std::filesystem::path& path, const std::string& words) {
    EXPECT_THAT([&] { npy::read_integers(path); }, testing::ThrowsMessage<std::runtime_error>(testing::AllOf(
                                                       testing::HasSubstr(path.string()), testing::HasSubstr(words))));
  }

 private:
  std::filesystem::path path_ = testing::TempDir() + "serrate_" + std::to_string(getpid()) + ".npy";
};

TEST_F(NpyFile, ReadsEveryIntegerTypeInEitherByteOrder) {
  EXPECT_THAT(npy::read_integers(saved("|u1", "(2,)", "\x01\xff")), ElementsAre(1, 255));
  EXPECT_THAT(npy::read_integers(saved("|i1", "(2,)", "\x01\xff")), ElementsAre(1, -1));
  EXPECT_THAT(npy::read_integers(saved("<u2", "(1,)", "\x01\xff")), ElementsAre(0xff01));
  EXPECT_THAT(npy::read_integers(saved(">i2", "(1,)", "\x01\x02")), ElementsAre(0x0102));
  EXPECT_THAT(npy::read_integers(saved(">u4", "(1,)", "\xff\0\0\x02"s)), ElementsAre(0xff000002));
  EXPECT_THAT(npy::read_integers(saved("<u8", "(1,)", "\x05\0\0\0\x01\0\0\0"s)), ElementsAre(0x100000005));
  EXPECT_THAT(npy::read_integers(saved("<i8", "(0,)", "")), ElementsAre());
  EXPECT_THAT(npy::read_floats(saved(">f8", "(1,)", "\x3f\xf8\0\0\0\0\0\0"s)), ElementsAre(1.5));
}

TEST_F(NpyFile, NamesWhatIsWrong) {
  expect_error(saved("<f4", "(1,)", "1234"), "has dtype '<f4', but must hold integers");
  expect_error(saved("|b1", "(1,)", "\x01"), "must hold integers");
  expect_error(saved("|u1", "(1, 2)", "12"), "has 2 dimensions");
  expect_error(saved("<i4", "(2,)", "12345"), "ends too early");
  expect_error(saved("<u8", "(1,)", std::string(8, '\xff')), "beyond int64");
  expect_error(saved("|O", "(1,)", "1"), "is not a .npy file of plain numbers");
  expect_error(holding("lengths\n1\n2\n3\n"), "is not a .npy file");
  expect_error(holding(""), "ends too early");
  expect_error(testing::TempDir(), "is not a file that can be opened");
}

}  // namespace
