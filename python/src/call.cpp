#include "call.hpp"

namespace clframe::python {

namespace {

constinit const Imported has_av_type{"clframe._av", "is_av_frame"};
constinit const Imported make_av_writable{"clframe._av", "make_writable"};
constinit const Imported av_view{"clframe._av", "view_of_frame"};
constinit const Imported av_result{"clframe._av", "view_of_result"};
constinit const Imported set_av_tags{"clframe._av", "set_tags"};
constinit const Imported array_of_image{"clframe._pil", "array_of"};

/// Whether it is neither one of the module's objects, nor an array that is quick to tell.
bool is_foreign(nb::handle given) {
    return !given.is_none() && PyObject_CheckBuffer(given.ptr()) == 0 && !nb::inst_check(given) &&
           exchange_of(given) == nullptr;
}

bool is_av_frame(nb::handle given) {
    return is_foreign(given) && nb::cast<bool>(has_av_type(given));
}

View view_of_image(nb::handle image, const char* name, Reading::Takes takes) {
    const auto [array, format, orientation] =
        nb::cast<std::tuple<nb::object, std::optional<std::string>, int>>(
            array_of_image(image, takes >= Reading::Takes::moved));
    View view = view_of(array, name, format ? std::optional{parse_format(*format)} : std::nullopt,
                        {}, {Layout::hwc, takes});
    view.named.orientation = static_cast<Orientation>(orientation - 1);
    return view;
}

/// That of something which says what it holds.
std::optional<Label> label_of(nb::handle given) {
    if (nb::isinstance<TensorObject>(given)) {
        return nb::cast<const TensorObject&>(given).storage;
    }
    return nb::isinstance<Label>(given) ? nb::cast<const Label&>(given) : label_of_array(given);
}

void check_format(const Operand& own, std::optional<Format> format, const char* name) {
    if (format && own.desc().format != *format) {
        refuse("{} is {}, and not {}", name, own.desc().format, *format);
    }
}

template <typename Tag>
std::optional<Tag> if_named(Tag tag) {
    return tag != Tag::unspecified ? std::optional{tag} : std::nullopt;
}

Tags tags_of(const FrameDesc& desc) {
    return {desc.matrix,
            desc.effective_range(),
            desc.siting,
            if_named(desc.transfer),
            if_named(desc.primaries),
            desc.peak_nits,
            desc.scan,
            desc.orientation};
}

/// The description of an `out`, with the tags that a call names for it.
FrameDesc agreeing(const FrameDesc& desc, Tags asked) {
    asked.matrix = asked.matrix.value_or(desc.matrix);
    const FrameDesc made = desc.with_tags(asked);
    if (made.with_tags(tags_of(desc)) == made) {
        return made;
    }
    const auto shown = [](nb::handle value) {
        const bool is_whole =
            nb::isinstance<nb::float_>(value) && nb::cast<bool>(value.attr("is_integer")());
        return is_whole ? nb::int_{value} : nb::borrow(value);
    };
    const nb::dict said = object_of(asked);
    for (const auto [tag, own] : object_of(tags_of(desc))) {
        Tags one;
        set_option(one, nb::cast<std::string_view>(tag), own);
        if (said.contains(tag) && made.with_tags(one) != made) {
            refuse("{0}{1}={2!r} contradicts out, whose {1} is {3}; drop the keyword to convert to "
                   "the "
                   "tags of out, or give an out that is described with {1}={2!r}",
                   one.peak_nits ? "destination_" : "", tag, shown(said[tag]), shown(own));
        }
    }
    return made;
}

} // namespace

Call::Call(const char* function, nb::handle written) : function_{function} {
    for (const nb::handle given : listed(written)) {
        if (is_av_frame(given)) {
            make_av_writable(given);
        }
    }
}

bool Call::take(std::string_view name, nb::handle value, bool resamples) {
    if (name == "stream" || name == "context") {
        (name == "stream" ? stream_ : context_) = nb::borrow(value);
        return true;
    }
    if (name == "in_format") {
        python::read(value, "in_format", in_format_);
        return true;
    }
    if (name == "in_layout") {
        reading_.layout =
            value_of<std::optional<Layout>>(value, "in_layout").value_or(Layout::guessed);
        return true;
    }
    // The peaks are among the options of light.
    if (name.ends_with("peak_nits")) {
        return false;
    }
    return name.starts_with("in_") ? set_option(in_tags_, name.substr(3), value)
                                   : resamples && set_option(tags_, name, value);
}

Operand Call::as_named(nb::handle given, const char* name, std::optional<Format> format,
                       Layout layout) {
    if (nb::isinstance<View>(given)) {
        return {nb::cast<const View&>(given)};
    }
    const bool is_tensor = nb::isinstance<TensorObject>(given);
    if (!is_tensor && !nb::isinstance<FrameObject>(given)) {
        return {is_foreign(given) && nb::hasattr(given, "getexif")
                    ? view_of_image(given, name, reading_.takes)
                    : view_of(given, name, format, {}, {layout, reading_.takes})};
    }
    const FrameObject& frame = is_tensor ? nb::cast<const TensorObject&>(given).storage
                                         : nb::cast<const FrameObject&>(given);
    frames_context_ = frames_context_.is_none() ? frame.context : frames_context_;
    return {frame};
}

Operand Call::operand(nb::handle given, const char* name, std::optional<Format> format,
                      const Tags& said, Layout layout) {
    const bool is_av = is_av_frame(given);
    Operand own = is_av ? Operand{nb::cast<View>(av_view(given, said))}
                        : as_named(given, name, format, layout);
    check_format(own, format, name);
    if (const std::string& dtype = own.label().form.dtype;
        !dtype.empty() && reading_.takes == Reading::Takes::numbers) {
        refuse_dtype(name, dtype);
    }
    if (!is_av) {
        validate(own.label().named = own.label().desc().with_tags(said));
    }
    return own;
}

Operand Call::source(nb::handle given, const char* name) {
    if (nb::isinstance<TensorObject>(given) && reading_.takes == Reading::Takes::numbers &&
        nb::cast<const TensorObject&>(given).desc.sample == SampleType::bf16) {
        refuse_dtype(name, dtype_of(SampleType::bf16));
    }
    return operand(given, name, in_format_, in_tags_, reading_.layout);
}

FrameDesc Call::add(Operand operand, Role role, const char* name) {
    if (role != Role::read && operand.view() != nullptr && !operand.view()->is_writable()) {
        refuse("{} is read-only", name);
    }
    operand.role = role;
    return operands_.emplace_back(std::move(operand)).desc();
}

void Call::add_sources(nb::handle given, const char* name, Role role) {
    for (const nb::handle each : listed(given)) {
        add(source(each, name), role, name);
    }
}

Color Call::background(const Color& given) const {
    const auto dtype_at = [](const Operand& own) -> const std::string& {
        return own.label().form.dtype;
    };
    const auto& [value, green, blue, alpha] = given.values;
    const bool is_gray = given.kind == Color::Kind::rgb255 && value == green && value == blue;
    // Four masks have the shape of RGBA, and the last of them is no alpha.
    const auto may_be_masks = [](const Operand& own) { return own.desc().format == Format::rgbap; };
    if (is_gray && reading_.takes == Reading::Takes::picked &&
        std::ranges::all_of(operands_, may_be_masks)) {
        return Color::codes(value, value, value, value);
    }
    if (given.kind == Color::Kind::black ||
        std::ranges::all_of(operands_, &std::string::empty, dtype_at)) {
        return given;
    }
    const Form& form = operands_[0].label().form;
    if (std::cmp_not_equal(std::ranges::count(operands_, form.dtype, dtype_at), operands_.size())) {
        refuse("one background cannot serve sources of several dtypes; make a call for each");
    }
    if (!is_gray && (given.kind != Color::Kind::codes || green != 0)) {
        refuse("the background of {} must be one number", form.dtype);
    }
    return form.codes_of(value);
}

const Target& Call::target() {
    if (!target_) {
        choose_stream(target_.emplace(stream_, context_, frames_context_), operands_);
    }
    return *target_;
}

/// `source` is moved already, or has the peak that the call gives it.
FrameDesc Call::result(const FrameDesc& source, const Making& making) const {
    if (making.move) {
        return source.with_format(making.format.value_or(source.format));
    }
    if (making.size == Size{}) {
        // The library would take it for no size.
        refuse("size (0, 0) holds no pixels");
    }
    Tags tags = tags_;
    tags.scan = tags.scan ? tags.scan : making.scan;
    const auto [width, height] = making.size.value_or(Size{});
    return result_of(source, {making.format, width, height, tags});
}

/// What the library is told of an `out` that says what it holds.
FrameDesc Call::labelled_result(const Label& label, const FrameDesc& source, const Making& making) {
    FrameDesc desc = label.named;
    // A part has to match the light of the rest.
    const auto earlier = lights_.find(label.written);
    if (const Label::Written rest = earlier != lights_.end() ? earlier->second : *label.written;
        rest && (making.is_partial || !label.is_whole)) {
        desc = with_light(desc, *rest);
    }
    desc = agreeing(desc, tags_);
    const Tags light{Matrix::bt709, {}, {}, if_named(desc.transfer), if_named(desc.primaries),
                     desc.peak_nits};
    lights_.insert_or_assign(
        label.written, with_light(desc, making.move ? source
                                                    : result_of(source, {desc.format, desc.width,
                                                                         desc.height, light})));
    return desc;
}

/// For a call that resamples, `out` decides the size and the format unless they are given.
Operand Call::given_result(nb::handle out, const FrameDesc& source, const Making& making,
                           nb::handle like, const Form& form) {
    if (const std::optional<Label> label = label_of(out)) {
        Operand own = as_named(out, "out", {});
        own.label().named = labelled_result(*label, source, making);
        return own;
    }
    if (is_av_frame(out)) {
        const auto view = nb::cast<View>(av_result(out, source, tags_, !making.move));
        av_results_.push_back({nb::borrow(out), view.named, nb::borrow(like)});
        return {view};
    }
    Memory memory{out, "out"};
    // A move keeps a picture's format, however the channels of `out` lie.
    const bool is_picture = form.dtype.empty() && format_info(source.format).component_count > 1;
    const bool is_guessed =
        !making.format && (making.move ? !form.is_usual() && !is_picture
                                       : !form.is_usual() || !reading_of(memory, source.format));
    View view =
        view_of(std::move(memory), "out",
                is_guessed ? std::nullopt : std::optional{making.format.value_or(source.format)},
                {form.is_usual() ? Layout::guessed : form.layout, reading_.takes});
    const FrameDesc& own = view.named;
    const FrameDesc made =
        result(source, {making.move, own.format, Size{own.width, own.height}, making.scan});
    view.named = have_same_extent(made, own) ? made : own;
    return {view};
}

nb::object Call::add_results(nb::handle sources, nb::handle out, const Making& making) {
    const nb::tuple likes = listed(sources);
    const nb::tuple outs = listed(out);
    if (!out.is_none() && outs.size() != likes.size()) {
        refuse("there are {} source(s), and out has {}", likes.size(), outs.size());
    }
    nb::list results;
    for (std::size_t i = 0; i < likes.size(); ++i) {
        const FrameDesc given = operands_.at(i).desc();
        const FrameDesc source =
            making.move ? making.move(given) : given.with_tags({.peak_nits = source_peak_nits_});
        const bool is_array = operands_[i].view() != nullptr;
        const Form& given_form = operands_[i].label().form;
        const Form form =
            making.format.value_or(source.format) == source.format ? given_form : Form{};
        if (form.dtype != given_form.dtype) {
            refuse_dtype("source", given_form.dtype);
        }
        if (!out.is_none()) {
            const FrameDesc own = add(given_result(outs[i], source, making, likes[i], form),
                                      making.is_partial ? Role::updated : Role::written);
            check_format(operands_.back(), making.format, "out");
            if (const std::string& dtype = operands_.back().label().form.dtype;
                dtype != form.dtype && (operands_.back().view() != nullptr || !dtype.empty())) {
                refuse_type("out must have the dtype of its source");
            }
            const Size size{own.width, own.height};
            if (own.count != source.count ||
                size != (making.move ? Size{source.width, source.height}
                                     : making.size.value_or(size))) {
                refuse("out has the shape of {}, and this call makes {}", own,
                       result(source, making));
            }
        } else if (const FrameDesc desc = result(source, making); operands_[i].is_on_host()) {
            const auto [array, made] = new_array(desc, form);
            add({made}, Role::written);
            results.append(array);
        } else {
            FrameObject frame = FrameObject::allocate(target(), desc, is_array);
            frame.form = form;
            add({frame}, Role::written);
            results.append(frame);
        }
    }
    if (!out.is_none()) {
        return nb::borrow(out);
    }
    return is_list(sources) ? nb::object{results} : nb::object{results[0]};
}

void Call::run(const std::function<Event(const Stream&, Frames, Frames)>& body) {
    const auto read =
        static_cast<std::size_t>(std::ranges::count(operands_, Role::read, &Operand::role));
    execute(target(), operands_, [&](const Stream& stream, Frames all) {
        return body(stream, all.first(read), all.subspan(read));
    });
    finish();
}

void Call::finish() {
    for (const auto& [written, desc] : lights_) {
        *written = desc;
    }
    for (const auto& [frame, desc, like] : av_results_) {
        set_av_tags(frame, desc, like);
    }
}

} // namespace clframe::python
