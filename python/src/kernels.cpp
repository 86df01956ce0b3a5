// Kernels of the caller's own.

#include "buffers.hpp"
#include "call.hpp"

#include <map>

namespace clframe::python {

namespace {

constinit const Imported as_value{"clframe._kernels", "as_value"};
constinit const Imported copy_to{"numpy", "copyto"};

struct KernelObject {
    std::shared_ptr<Kernel> value;
    std::string name;
    nb::object context;
};

using Defines = std::optional<nb::typed<nb::mapping, std::string, nb::object>>;
using Directories = std::vector<std::filesystem::path>;

/// From a text, or from a file's path.
template <typename Source>
KernelObject built(const Source& source, const std::string& name, const Defines& defines,
                   const Directories& include_dirs, const ContextHint& context) {
    KernelOptions options{.include_dirs = include_dirs};
    for (const nb::handle pair : defines ? defines->items() : nb::list{}) {
        options.defines[value_of<std::string>(pair[0], "a macro's name")] =
            nb::str{nb::object{pair[1]}}.c_str();
    }
    const Target target{nb::none(), context};
    const auto build = [&] {
        if constexpr (std::is_same_v<Source, std::string>) {
            return Kernel::from_source(*target.context, source, name, options);
        } else {
            return Kernel{*target.context, source, name, options};
        }
    };
    return {make_held(build), name, target.context_object};
}

/// From one number, or from up to three.
std::array<LaunchSize::Count, 3> sides_of(nb::handle given, const char* name) {
    const auto sides = value_of<std::vector<int>>(listed(given), name);
    std::array<LaunchSize::Count, 3> all{};
    if (sides.size() > all.size() ||
        std::ranges::any_of(sides, [](int side) { return side < 0; })) {
        refuse_type("{} must be up to three counts, not {}", name, given);
    }
    std::ranges::copy(sides, all.begin());
    return all;
}

/// Turns a launch's objects into its arguments, by what their parameters are.
class Arguments {
public:
    Arguments(const KernelObject& kernel, const nb::args& given, nb::handle stream)
        : target{stream, nb::none(), kernel.context}, call_{"Kernel", given},
          parameters_{kernel.value->parameters()} {
        for (const nb::handle each : given) {
            add(each);
        }
    }

    /// `frames` stand for the pictures.
    [[nodiscard]] std::vector<KernelArgument> with(Frames frames) const {
        std::vector<KernelArgument> all;
        all.reserve(values_.size());
        for (const auto& value : values_) {
            const auto* picture = std::get_if<PictureIndex>(&value);
            all.push_back(picture != nullptr ? frames[picture->index]
                                             : std::get<KernelArgument>(value));
        }
        return all;
    }

    /// Brings back the plain arrays that the kernel may have written.
    void write_back() const {
        for (const auto& [array, buffer, is_written] : copies_) {
            if (is_written) {
                copy_to(array, buffer.downloaded());
            }
        }
    }

    Target target;
    std::vector<Operand> pictures;
    std::vector<Uses*> buffers;

private:
    using Kind = KernelParameter::Kind;

    struct PictureIndex {
        std::size_t index;
    };

    /// Of a plain array.
    struct Copy {
        nb::handle array;
        BufferObject buffer;
        bool is_written = false;
    };

    /// The launch refuses too many arguments.
    [[nodiscard]] const KernelParameter& parameter(std::size_t ahead) const {
        return filled_ + ahead < parameters_.size() ? parameters_[filled_ + ahead] : absent_;
    }

    void add(nb::handle given) {
        const KernelParameter& own = parameter(0);
        if (nb::isinstance<BufferObject>(given)) {
            add(nb::cast<const BufferObject&>(given));
        } else if (nb::isinstance<LocalMemory>(given)) {
            values_.emplace_back(nb::cast<LocalMemory>(given));
        } else if (is_list(given) && own.kind == Kind::value && own.scalar == ScalarType::none &&
                   own.size_bytes != 0) {
            refuse_type("the parameter {} is a structure, which takes bytes or a NumPy value",
                        own.name);
        } else if (const nb::object value =
                       as_value(given, own.kind == Kind::value,
                                own.scalar != ScalarType::none && own.scalar != ScalarType::f16);
                   !value.is_none()) {
            values_.emplace_back(
                KernelArgument::from_bytes(bytes_of(value), scalar_type_of(value.attr("dtype"))));
        } else if (own.kind != Kind::unknown && nb::isinstance(given, array_type.get()) &&
                   !is_plane(parameter(1))) {
            add_array(given);
        } else {
            add_picture(given);
        }
        ++filled_;
    }

    /// An array or a picture that is given twice is one on the device too, so no write is lost.
    void add_array(nb::handle given) {
        const KernelParameter& own = parameter(0);
        const nb::tuple shape{given.attr("shape")};
        if (own.lanes == 3 && shape.size() > 1 && nb::cast<int>(shape[shape.size() - 1]) == 3) {
            refuse("a {} has the size of four numbers, so {} needs a last axis of 4", own.type,
                   own.name);
        }
        auto copy =
            std::ranges::find_if(copies_, [&](const Copy& other) { return other.array.is(given); });
        if (copy == copies_.end()) {
            copy = copies_.insert(copy, {given, BufferObject::of_array(given, target)});
        }
        copy->is_written = copy->is_written ||
                           (!own.is_const && member_of<bool>(given.attr("flags"), "writeable"));
        add(copy->buffer);
    }

    void add_picture(nb::handle given) {
        const auto [entry, is_new] = picture_indices_.try_emplace(given.ptr(), pictures.size());
        Operand& picture = is_new ? pictures.emplace_back(call_.operand(given, "an argument"))
                                  : pictures[entry->second];
        const auto planes =
            static_cast<std::size_t>(format_info(picture.desc().format).plane_count);
        for (std::size_t plane = 0; plane < planes; ++plane) {
            if (!parameter(2 * plane).is_const &&
                (picture.view() == nullptr || picture.view()->is_writable())) {
                picture.role = Role::updated;
            }
        }
        values_.emplace_back(PictureIndex{entry->second});
        filled_ += 2 * planes - 1;
    }

    void add(const BufferObject& buffer) {
        values_.emplace_back(*buffer.value);
        add_once(buffers, buffer.uses.get());
    }

    static bool is_plane(const KernelParameter& own) { return own.type == "clframe_plane"; }

    Call call_;
    std::span<const KernelParameter> parameters_;
    KernelParameter absent_;
    std::size_t filled_ = 0;
    std::vector<Copy> copies_;
    std::map<const PyObject*, std::size_t> picture_indices_;
    std::vector<std::variant<KernelArgument, PictureIndex>> values_;
};

void run(const KernelObject& kernel, nb::handle items, const nb::args& given, nb::handle group,
         nb::handle stream) {
    const LaunchSize size{sides_of(items, "items"),
                          group.is_none() ? std::nullopt : std::optional{sides_of(group, "group")}};
    const Arguments arguments{kernel, given, stream};
    execute(
        arguments.target, arguments.pictures,
        [&](const Stream& own, Frames frames) {
            return launch(own, *kernel.value, size, arguments.with(frames));
        },
        arguments.buffers);
    arguments.write_back();
}

} // namespace

void bind_kernels(nb::module_& module) {
    nb::class_<LocalMemory>(
        module, "LocalMemory",
        "The argument for a `local` pointer: memory that each work-group shares.")
        .def(nb::init<std::size_t>(), "size_bytes"_a)
        .def_ro("size_bytes", &LocalMemory::size_bytes);
    module.def("matrix_between", [](const FrameDesc& source, const FrameDesc& destination) {
        return matrix_between(source, destination);
    });
    module.def("matrix_between_primaries",
               [](std::string_view source, std::string_view destination) {
                   return matrix_between(parse_primaries(source), parse_primaries(destination));
               });
    local_class<KernelObject>(module, "Kernel",
                              "A kernel in OpenCL C 1.2, which may `#include \"clframe.h\"`. It is "
                              "code, and runs unchecked.")
        .def(
            "__init__",
            [](KernelObject* own, const std::string& source, const std::string& name,
               const Defines& defines, const Directories& include_dirs,
               const ContextHint& context) {
                new (own) KernelObject{built(source, name, defines, include_dirs, context)};
            },
            "source"_a, "name"_a, nb::kw_only{}, "defines"_a = nb::none(),
            "include_dirs"_a = nb::tuple{}, "context"_a = nb::none())
        .def_static("from_file", built<std::filesystem::path>, "path"_a, "name"_a, nb::kw_only{},
                    "defines"_a = nb::none(), "include_dirs"_a = nb::tuple{},
                    "context"_a = nb::none(),
                    "The same from a file, which may include others from its directory.")
        .def_ro("name", &KernelObject::name)
        .def_prop_ro("context", [](const KernelObject& own) { return ContextHint{own.context}; })
        .def("__call__", run, "items"_a, "arguments"_a, "group"_a = nb::none(),
             "stream"_a = nb::none(),
             "Launches work-items along up to three dimensions.\n\n"
             "Numbers are converted to their parameters' types, and tuples to vectors. Each plane "
             "of a picture fills two parameters, `global uchar* data, clframe_plane plane`. Any "
             "other pointer takes a Buffer, or a NumPy array, which is copied back unless the "
             "pointer is const.")
        .def("__repr__", [](const KernelObject& own) {
            return nb::str{"<clframe.Kernel {} on {.device.name}>"}.format(own.name, own.context);
        });
}

} // namespace clframe::python
