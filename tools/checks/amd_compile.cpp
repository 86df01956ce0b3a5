// Usage: amd-compile PROCESSOR FILE [OPTION...]
//
// Prints the assembly that AMD's compiler makes of an OpenCL program, by the library that its
// driver calls. It needs no GPU.

#if __has_include(<amd_comgr/amd_comgr.h>)
#include <amd_comgr/amd_comgr.h>
#else
#include <amd_comgr.h>
#endif

#include <fstream>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

void check(amd_comgr_status_t status) {
    if (status != AMD_COMGR_STATUS_SUCCESS) {
        const char* text = "";
        amd_comgr_status_string(status, &text);
        throw std::runtime_error{text};
    }
}

std::string text_of(amd_comgr_data_set_t set, amd_comgr_data_kind_t kind) {
    amd_comgr_data_t data{};
    std::size_t size = 0;
    check(amd_comgr_action_data_get_data(set, kind, 0, &data));
    check(amd_comgr_get_data(data, &size, nullptr));
    std::string text(size, '\0');
    check(amd_comgr_get_data(data, &size, text.data()));
    return text;
}

amd_comgr_data_set_t run(amd_comgr_action_kind_t action, const std::string& processor,
                         std::vector<const char*> options, amd_comgr_data_set_t input) {
    amd_comgr_action_info_t info{};
    amd_comgr_data_set_t output{};
    check(amd_comgr_create_action_info(&info));
    check(amd_comgr_action_info_set_isa_name(info, ("amdgcn-amd-amdhsa--" + processor).c_str()));
    check(amd_comgr_action_info_set_language(info, AMD_COMGR_LANGUAGE_OPENCL_1_2));
    check(amd_comgr_action_info_set_option_list(info, options.data(), options.size()));
    check(amd_comgr_action_info_set_logging(info, true));
    check(amd_comgr_create_data_set(&output));
    if (amd_comgr_do_action(action, info, input, output) != AMD_COMGR_STATUS_SUCCESS) {
        throw std::runtime_error{text_of(output, AMD_COMGR_DATA_KIND_LOG)};
    }
    return output;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc < 3) {
        throw std::runtime_error{"give a processor and a file"};
    }
    std::ifstream file{argv[2]};
    file.exceptions(std::ios::failbit);
    const std::string text{std::istreambuf_iterator<char>{file}, {}};
    amd_comgr_data_t source{};
    amd_comgr_data_set_t sources{};
    check(amd_comgr_create_data(AMD_COMGR_DATA_KIND_SOURCE, &source));
    check(amd_comgr_set_data(source, text.size(), text.data()));
    check(amd_comgr_set_data_name(source, "program.cl"));
    check(amd_comgr_create_data_set(&sources));
    check(amd_comgr_data_set_add(sources, source));

    const amd_comgr_data_set_t bitcode = run(AMD_COMGR_ACTION_COMPILE_SOURCE_WITH_DEVICE_LIBS_TO_BC,
                                             argv[1], {argv + 3, argv + argc}, sources);
    std::cout << text_of(run(AMD_COMGR_ACTION_CODEGEN_BC_TO_ASSEMBLY, argv[1], {"-O3"}, bitcode),
                         AMD_COMGR_DATA_KIND_SOURCE);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
