#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>

#include <gmock/gmock.h>

#include "lengths.hpp"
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

  template <class T>
  std::filesystem::path saved_numbers(const std::string& descr, const std::vector<T>& numbers) {
    std::string data;
    for (const T& number : numbers) data.append(reinterpret_cast<const char*>(&number), sizeof number);
    return saved(descr, "(" + std::to_string(numbers.size()) + ",)", data);
  }

  std::vector<std::int64_t> lengths_of(const std::vector<std::int64_t>& entries, npy::Holds holds,
                                       npy::Expected expected = {}) {
    return npy::read_lengths(saved_numbers("<i8", entries), holds, expected);
  }

  static auto throws_with(const std::string& words) {
    return testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(words));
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

TEST_F(NpyFile, ReadsOneRowOrOneColumn) {
  for (const char* shape : {"(2, 1)", "(1, 2)", "(1, 2, 1)"})
    EXPECT_THAT(npy::read_integers(saved("|u1", shape, "\7\3")), ElementsAre(7, 3)) << shape;
  EXPECT_THAT(npy::read_integers(saved("|u1", "(1, 1)", "\7")), ElementsAre(7));
  EXPECT_THAT(npy::read_integers(saved("|u1", "(0, 1)", "")), ElementsAre());
}

TEST_F(NpyFile, ReadsWholeFloatsAsIntegers) {
  EXPECT_THAT(npy::read_integers(saved_numbers<float>("<f4", {3, -0.0F, -1, 16777215})),
              ElementsAre(3, 0, -1, 16777215));
  EXPECT_THAT(npy::read_integers(saved_numbers<double>("<f8", {16777217})), ElementsAre(16777217));
  expect_error(saved_numbers<float>("<f4", {3, 2.5}), "holds 2.5 at entry 1, but must hold whole numbers");
  expect_error(saved_numbers<double>("<f8", {NAN}), "must hold whole numbers");
  expect_error(saved_numbers<double>("<f8", {INFINITY}), "must hold whole numbers");
  expect_error(saved_numbers<float>("<f4", {16777216}), "may have rounded");
  expect_error(saved_numbers<double>("<f8", {-1e300}), "may have rounded");
}

TEST_F(NpyFile, ReadsOffsetsAsTheirLengths) {
  using enum npy::Holds;
  EXPECT_THAT(lengths_of({0, 3, 3, 5}, offsets), ElementsAre(3, 0, 2));
  EXPECT_THAT(lengths_of({0}, offsets), ElementsAre());
  EXPECT_THAT(lengths_of({}, offsets), ElementsAre());
  EXPECT_THAT([&] { lengths_of({1, 2}, offsets); }, throws_with("entry 0 is 1, but offsets must start at 0"));
  EXPECT_THAT([&] { lengths_of({0, 3, 2}, offsets); }, throws_with("entry 2 is 2, but offsets must never fall"));
}

TEST_F(NpyFile, RefusesLengthsThatMayBeOffsets) {
  using enum npy::Holds;
  const auto is_refused = throws_with("numpy.cumsum([0, *lengths]) in their place, and pass --offsets");
  EXPECT_THAT([&] { lengths_of({0, 3, 3, 5}, lengths); }, is_refused);
  EXPECT_THAT([&] { lengths_of({0, 0}, lengths); }, is_refused);
  EXPECT_THAT([&] { lengths_of({0}, lengths); }, is_refused);
  EXPECT_THAT([&] { lengths_of({0, 2, 3}, lengths, {.lists = 2}); }, is_refused);
  EXPECT_THAT([&] { lengths_of({0, 2, 3}, lengths, {.rows = 3}); }, is_refused);
  EXPECT_THAT([&] { lengths_of({0, 3}, lengths, {.rows = 3}); }, is_refused);
}

TEST_F(NpyFile, ReadsLengthsThatCannotBeOffsets) {
  using enum npy::Holds;
  EXPECT_THAT(lengths_of({1, 2, 3}, lengths), ElementsAre(1, 2, 3));
  EXPECT_THAT(lengths_of({0, 2, 1}, lengths), ElementsAre(0, 2, 1));
  EXPECT_THAT(lengths_of({0, 0}, lengths, {.lists = 2}), ElementsAre(0, 0));
  EXPECT_THAT(lengths_of({0, 2, 3}, lengths, {.rows = 5}), ElementsAre(0, 2, 3));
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
  expect_error(saved("<c8", "(1,)", "12345678"), "has dtype '<c8', but must hold integers");
  expect_error(saved("|b1", "(1,)", "\x01"), "must hold integers");
  expect_error(saved("|u1", "(2, 2)", "1234"), "has the shape (2, 2), but must be one row or one column");
  expect_error(saved("<i4", "(2,)", "12345"), "ends too early");
  expect_error(saved("<u8", "(1,)", std::string(8, '\xff')), "beyond int64");
  expect_error(saved("|O", "(1,)", "1"), "has dtype '|O', but must hold integers");
  expect_error(saved("<i4", "()", "1234"), "has the shape ()");
  expect_error(holding(file_of(1, "{'descr': [('n', '<i4')], 'shape': (1,)}", "1234")), "file of plain numbers");
  expect_error(holding(file_of(4, "{}", "")), "is in version 4");
  expect_error(holding("lengths\n1\n2\n3\n"), "is not a .npy file");
  expect_error(testing::TempDir(), "is not a file that can be opened");
}

}  // namespace
