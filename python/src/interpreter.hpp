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

/// Owns something of the driver's. Its end may wait for the device, so it comes without the GIL.
/// Where the driver may no longer be called, it never comes.
template <typename Value>
std::shared_ptr<Value> held(Value* made) {
    return {made, [](Value* value) {
                if (PyGILState_Check() == 0) {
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

/// The exceptions, and the function that the package calls at the exit.
void bind_interpreter(nb::module_& module);

} // namespace clframe::python
