# Script mode: writes OUTPUT, a C++ source that holds each of FILES under its path from ROOT.

set(arrays "")
set(entries "")
set(index 0)
foreach(path IN LISTS FILES)
  file(RELATIVE_PATH name "${ROOT}" "${path}")
  file(READ "${path}" hex HEX)
  # Bytes as numbers, since compilers limit the length of a string literal.
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  string(APPEND arrays "constexpr char file${index}[] = {${bytes}0};\n")
  string(APPEND entries "    {\"${name}\", {file${index}, sizeof file${index} - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()

file(WRITE "${OUTPUT}" "#include \"runtime/programs/kernel_source.hpp\"

namespace clframe::detail {
namespace {
${arrays}
constexpr EmbeddedFile files[] = {
${entries}};
} // namespace

std::span<const EmbeddedFile> embedded_kernel_files() {
    return files;
}
} // namespace clframe::detail
")
