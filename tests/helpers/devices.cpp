// Prints the number of devices. The ICD loader reads its settings once, so a test of them needs a
// process of its own.

#include <clframe/device.hpp>

#include <iostream>

int main() {
    std::cout << clframe::list_devices().size() << '\n';
}
