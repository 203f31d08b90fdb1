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

  static std::string file_of(char version, const std::string& header, const std::string& data) {
    std::string length = {static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
    length.resize(version == 1 ? 2 : 4);
    return "\x93NUMPY"s + version + '\0' + length + header + data;
  }

  std::filesystem::path saved(const std::string& descr, const std::string& shape, const std::string& data) {
    return holding(file_of(1, "{'descr': '" + descr + "', 'fortran_order': False, 'shape': " + shape + ", }\n", data));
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

TEST_F(NpyFile, ReadsEveryVersionAndHeaderLength) {
  for (const char version : {'\1', '\2', '\3'}) {
    for (const std::size_t length : {64, 118, 128, 192, 255, 256, 4096, 65535}) {
      std::string header = "{'descr': '|u1', 'fortran_order': False, 'shape': (2,), }";
      header.resize(length - 1, ' ');
      EXPECT_THAT(npy::read_integers(holding(file_of(version, header + '\n', "\7\3"))), ElementsAre(7, 3));
    }
  }
}

TEST_F(NpyFile, ReadsHeadersAsOtherWritersSpellThem) {
  for (const char* header : {"{'shape': (2,), 'fortran_order': True, 'descr': '|u1'}\n",
                             R"({"fortran_order":False,"descr":"<u1","shape":(2,)})",
                             "{ 'descr' : '=u1' , 'fortran_order' : False , 'shape' : ( 2L , ) }\n"}) {
    EXPECT_THAT(npy::read_integers(holding(file_of(1, header, "\7\3"))), ElementsAre(7, 3)) << header;
  }
}

TEST_F(NpyFile, ReadsTheFirstOfSeveralArrays) {
  EXPECT_THAT(npy::read_integers(saved("|u1", "(1,)", "\7" + file_of(1, "{}", ""))), ElementsAre(7));
}

TEST_F(NpyFile, RefusesAHeaderThatLies) {
  // In bytes, the first two wrap round to 0 and to 8.
  for (const char* shape : {"(2305843009213693952,)", "(2305843009213693953,)", "(1000000000000,)", "(2,)"}) {
    expect_error(saved("<i8", shape, "12345678"), "is shorter than its header says");
  }
  expect_error(saved("|u1", "(1,)", "\n\7"), "is longer than its header says");
  expect_error(saved("<i8", "(-1,)", "12345678"), "impossible shape");
  expect_error(saved("<i8", "(18446744073709551617,)", "12345678"), "impossible shape");
  expect_error(holding("\x93NUMPY\2\0\xff\xff\xff\xff{}"s), "is shorter than its header says");
}

TEST_F(NpyFile, RefusesAFileThatIsCutAnywhere) {
  const std::string whole = file_of(2, "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }\n", "1234");
  for (std::size_t size = 6; size < whole.size(); ++size) expect_error(holding(whole.substr(0, size)), "too early");
}

TEST_F(NpyFile, SaysHowToSaveOne) {
  for (const std::string& other : {"PK\3\4\x2d\0\0\0"s, "\x1f\x8b\x08\0\0\0\0\0"s, "3,0\n"s, ""s}) {
    expect_error(holding(other), "numpy.save");
  }
}

TEST_F(NpyFile, NamesWhatIsWrong) {
  expect_error(saved("<f4", "(1,)", "1234"), "has dtype '<f4', but must hold integers");
  expect_error(saved("|b1", "(1,)", "\x01"), "must hold integers");
  expect_error(saved("|u1", "(1, 2)", "12"), "has 2 dimensions");
  expect_error(saved("<i4", "(2,)", "12345"), "ends too early");
  expect_error(saved("<u8", "(1,)", std::string(8, '\xff')), "beyond int64");
  expect_error(saved("|O", "(1,)", "1"), "has dtype '|O', but must hold integers");
  expect_error(saved("<i4", "()", "1234"), "has 0 dimensions");
  expect_error(holding(file_of(1, "{'descr': [('n', '<i4')], 'shape': (1,)}", "1234")), "file of plain numbers");
  expect_error(holding(file_of(4, "{}", "")), "is in version 4");
  expect_error(holding("lengths\n1\n2\n3\n"), "is not a .npy file");
  expect_error(testing::TempDir(), "is not a file that can be opened");
}

}  // namespace
