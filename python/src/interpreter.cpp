#include "interpreter.hpp"

#include <clframe/pipeline.hpp>

#include <thread>

namespace clframe::python {
namespace {

/// The GIL guards these.
struct {
    bool has_used_driver = false;
    bool is_forked = false;
    std::optional<std::thread::id> exiting_thread;
    int unlocked_threads = 0;
} process;

/// A thread that takes the GIL back after the exit has begun is killed, and takes the process with
/// it. So the exit waits here for every call under way.
void begin_exit() {
    process.exiting_thread = std::this_thread::get_id();
    while (!process.is_forked && process.unlocked_threads > 0) {
        const nb::gil_scoped_release release;
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
}

/// A driver's log or a file's name need not be UTF-8.
nb::object lenient(const std::string& text) {
    return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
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

bool Unlocked::is_allowed() {
    const std::thread::id own = std::this_thread::get_id();
    return !process.is_forked && process.exiting_thread.value_or(own) == own;
}

Unlocked::Unlocked() {
    if (process.is_forked) {
        throw Error{"this process is a fork of one that has used OpenCL, which cannot work in it; "
                    "start workers with multiprocessing's 'spawn' method"};
    }
    if (!is_allowed()) {
        PyErr_SetNone(PyExc_SystemExit);
        throw nb::python_error{};
    }
    process.has_used_driver = true;
    ++process.unlocked_threads;
    thread_ = PyEval_SaveThread();
}

Unlocked::~Unlocked() {
    PyEval_RestoreThread(thread_);
    --process.unlocked_threads;
}

void bind_interpreter(nb::module_& module) {
    // A thread that is stopped at the exit keeps its objects.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);
    module.def("note_fork", [] { process.is_forked = process.has_used_driver; });
    module.def("begin_exit", [] {
        begin_exit();
        return !process.is_forked;
    });
}

} // namespace clframe::python
