// Serves requests on standard input and output. external.rs gives the protocol.
// Each answer starts a new line, since the design may have left one of its own unfinished.
#include <cstdio>
#include <cstring>
#include <iostream>
#include <string>

#include "Vbench.h"

// Verilator keeps a signal of any width as bytes, lowest first.
static void answer(const Vbench& bench, unsigned long long cycle) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(&bench.shown);
    std::printf("\n@bench %llx ", cycle);
    for (auto left = sizeof bench.shown; left > 0; left--) {
        std::printf("%02x", bytes[left - 1]);
    }
    std::putchar('\n');
}

static void drive(Vbench& bench, std::string digits) {
    auto* bytes = reinterpret_cast<unsigned char*>(&bench.inputs);
    digits.insert(0, 2 * sizeof bench.inputs - digits.size(), '0');
    for (std::size_t at = 0; at < sizeof bench.inputs; at++) {
        bytes[at] = std::stoul(digits.substr(digits.size() - 2 * at - 2, 2), nullptr, 16);
    }
}

int main() {
    Vbench bench;
    std::string inputs;
    unsigned long long cycles;
    bench.clock = 0;
    while (std::cin >> inputs >> std::hex >> cycles) {
        drive(bench, inputs);
        bench.eval();
        if (cycles == 0) {
            answer(bench, 0);
        }
        for (unsigned long long cycle = 1; cycle <= cycles; cycle++) {
            const auto last = bench.watched;
            bench.clock = 1;
            bench.eval();
            bench.clock = 0;
            bench.eval();
            if (std::memcmp(&bench.watched, &last, sizeof last) != 0 || cycle == cycles) {
                answer(bench, cycle);
            }
            if (cycle % 65536 == 0) {
                std::puts("\n@bench");
                std::fflush(stdout);
            }
        }
        std::fflush(stdout);
    }
}
