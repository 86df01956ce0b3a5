#pragma once

// Living beside the interpreter: its lock, its forks and its exit.

#include <nanobind/nanobind.h>

#include <memory>

namespace clframe::python {

namespace nb = nanobind;

/// Releases the GIL for a call that may reach the driver. It refuses in the forked child of a
/// process that has used OpenCL, and ends a thread that arrives while the interpreter exits.
class Unlocked {
public:
    Unlocked();
    Unlocked(const Unlocked&) = delete;
    Unlocked& operator=(const Unlocked&) = delete;
    ~Unlocked();

    /// Whether the constructor would succeed. The caller has the GIL.
    static bool is_allowed();

private:
    PyThreadState* thread_;
};

/// Calls Python code from inside an Unlocked call that has taken the GIL again. The exit does not
/// wait for that code, and raises SystemExit here if it returns too late.
nb::object call_back(nb::handle function, const nb::tuple& arguments);

inline bool has_gil() {
#ifdef Py_LIMITED_API
    // The stable ABI lacks PyGILState_Check. From 3.12 a thread has a state only with the GIL.
    return PyThreadState_GetDict() != nullptr;
#else
    return PyGILState_Check() != 0;
#endif
}

/// Owns something of the driver's. Its end may wait for the device, so it comes without the GIL.
/// Where the driver may no longer be called, it never comes.
template <typename Value>
std::shared_ptr<Value> held(Value* made) {
    return {made, [](Value* value) {
                if (!has_gil()) {
                    delete value;
                } else if (Unlocked::is_allowed()) {
                    const Unlocked unlocked;
                    delete value;
                }
            }};
}

/// held() for what `make` returns, which runs without the GIL.
template <typename Make>
auto make_held(const Make& make) {
    const Unlocked unlocked;
    return held(new auto(make()));
}

/// A member of a Python module, which is imported when it is first used.
class Imported {
public:
    constexpr Imported(const char* module, const char* name) : module_{module}, name_{name} {}

    [[nodiscard]] nb::handle get() const;

    template <typename... Arguments>
    nb::object operator()(Arguments&&... arguments) const {
        return get()(std::forward<Arguments>(arguments)...);
    }

private:
    const char* module_;
    const char* name_;
    mutable PyObject* value_ = nullptr;
};

/// A class that wraps something of the driver's, which means nothing to another process.
template <typename... Types>
nb::class_<Types...> local_class(nb::module_& module, const char* name, const char* doc) {
    return nb::class_<Types...>{module, name, doc, nb::is_weak_referenceable{}}.def(
        "__reduce__", [name](nb::handle /*own*/) -> nb::tuple {
            nb::raise_type_error("a clframe.%s belongs to its process, and cannot be pickled or "
                                 "copied; send arrays and options, and let each worker use its own "
                                 "context",
                                 name);
        });
}

/// The driver's exit handlers must not run beside a call, so this waits for every call under way,
/// and ends the threads that make later ones. It does not wait for Python code that a call has
/// called, which may never return.
void begin_exit();

/// Raises SystemExit where the driver may no longer be called.
void check_not_exiting();

/// A driver's log or a file's name need not be UTF-8.
nb::object lenient(const std::string& text);

/// Translates the library's exceptions.
void bind_interpreter();

} // namespace clframe::python
