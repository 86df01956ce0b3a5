#include "interpreter.hpp"

#include <clframe/pipeline.hpp>

#include <clframe/fork.hpp>

#include <thread>

namespace clframe::python {
namespace {

/// The GIL guards these.
struct {
    std::optional<std::thread::id> exiting_thread;
    int unlocked_threads = 0;
} process;

/// Python ends a thread that wants the GIL during the exit by unwinding its stack, which would end
/// the process at the first `noexcept`. Such a thread sleeps here instead. `call` is a function of
/// Python's C interface, so it throws nothing else.
template <typename Function>
auto outlasting_exit(const Function& call) {
    try {
        return call();
    } catch (...) {
        while (true) {
            std::this_thread::sleep_for(std::chrono::hours{1});
        }
    }
}

template <typename... Details>
void set_error(const char* name, const Error& error, const Details&... details) {
    const nb::object type = nb::module_::import_("clframe._errors").attr(name);
    PyErr_SetObject(type.ptr(), type(lenient(error.what()), details...).ptr());
}

void translate(const std::exception_ptr& failure, void* /*payload*/) {
    try {
        std::rethrow_exception(failure);
    } catch (const InvalidArgument& error) {
        set_error("InvalidArgument", error);
    } catch (const DeviceNotFound& error) {
        set_error("DeviceNotFound", error);
    } catch (const DriverError& error) {
        set_error("DriverError", error, error.code());
    } catch (const BuildError& error) {
        set_error("BuildError", error, lenient(error.log()));
    } catch (const FrameError& error) {
        set_error("FrameError", error, error.frame());
    } catch (const Error& error) {
        set_error("Error", error);
    }
}

} // namespace

nb::object lenient(const std::string& text) {
    return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

void check_not_exiting() {
    if (!Unlocked::is_allowed()) {
        PyErr_SetNone(PyExc_SystemExit);
        throw nb::python_error{};
    }
}

void begin_exit() {
    process.exiting_thread = std::this_thread::get_id();
    while (!is_forked() && process.unlocked_threads > 0) {
        const nb::gil_scoped_release release;
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
}

nb::handle Imported::get() const {
    if (value_ == nullptr) {
        value_ = nb::getattr(nb::module_::import_(module_), name_).release().ptr();
    }
    return value_;
}

bool Unlocked::is_allowed() {
    const std::thread::id own = std::this_thread::get_id();
    return !is_forked() && process.exiting_thread.value_or(own) == own;
}

Unlocked::Unlocked() {
    check_not_forked();
    check_not_exiting();
    ++process.unlocked_threads;
    thread_ = PyEval_SaveThread();
}

Unlocked::~Unlocked() {
    outlasting_exit([&] { PyEval_RestoreThread(thread_); });
    --process.unlocked_threads;
}

nb::object call_back(nb::handle function, const nb::tuple& arguments) {
    --process.unlocked_threads;
    nb::object result = nb::steal(
        outlasting_exit([&] { return PyObject_CallObject(function.ptr(), arguments.ptr()); }));
    ++process.unlocked_threads;
    if (!result.is_valid()) {
        throw nb::python_error{};
    }
    check_not_exiting();
    return result;
}

void bind_interpreter() {
    // A thread that is stopped at the exit keeps its objects.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);
}

} // namespace clframe::python
