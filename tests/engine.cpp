// The parts beneath the operations: the kernel language and the layering.
#include "api/c/boundary.hpp"
#include "harness/values.hpp"
#include "ir/builder.hpp"
#include "ir/interpreter.hpp"

#include <flashover.h>
#include <filesystem>
#include <fstream>
#include <map>

using namespace flashover;
namespace fs = std::filesystem;

namespace {

/// Interprets a kernel of `threads` threads that gets four output integers and four of scratch.
std::array<int, 4> run(int threads,
                       const std::function<void(ir::Builder&, int output, int scratch)>& body) {
    const Target target;
    ir::Builder builder(target, ir::Scalar::S32, threads);
    const int output = builder.memory({ir::Memory::Kind::Output, ir::Scalar::S32});
    body(builder, output, builder.memory({ir::Memory::Kind::Scratch, ir::Scalar::S32, 4}));
    const ir::Kernel kernel = builder.finish();
    verify(kernel);
    std::array<int, 4> results{};
    const std::array buffers{std::span<std::byte>(std::as_writable_bytes(std::span(results)))};
    interpret(kernel, 1, buffers, {});
    return results;
}

}  // namespace

TEST(Interpreter, RunsThreadsInStepAndCatchesRaces) {
    auto reverse = [](bool waits) {
        return run(4, [&](ir::Builder& builder, int output, int scratch) {
            builder.store(scratch, builder.thread(), builder.thread().value(builder) * 10);
            if (waits) builder.barrier();
            builder.store(output, builder.thread(), builder.load(scratch, 3 - builder.thread(), 1));
        });
    };
    EXPECT_EQ(reverse(true), (std::array{30, 20, 10, 0}));
    EXPECT_THROW(reverse(false), Error);
}

TEST(Interpreter, ChecksBounds) {
    EXPECT_THROW(run(1, [](ir::Builder& builder, int output,
                           int) { builder.store(output, 1, builder.ramp(ir::Scalar::S32, 4)); }),
                 Error);
}

TEST(Verifier, RefusesWrongTypesAndEscapedValues) {
    EXPECT_THROW(run(1, [](ir::Builder& builder, int output,
                           int) { builder.store(output, 0, builder.real(ir::Scalar::F32, 1)); }),
                 Error);
    auto escape = [](ir::Builder& builder, int output, int) {
        ir::Value counter;
        builder.loop(0, 3, [&](const ir::Index& i) { counter = i.value(builder); });
        builder.store(output, 0, counter);
    };
    EXPECT_THROW(run(1, escape), Error);
}

TEST(Layout, ReshapesOnlyWhereStridesAllow) {
    const Layout pitched{{4, 3, 2}, {1, 6, 18}, 5};
    EXPECT_EQ(pitched.reshaped({2, 2, 6}).value_or(Layout()).strides, (Shape{1, 2, 6}));
    EXPECT_FALSE(pitched.reshaped({12, 2}));
    EXPECT_EQ(pitched.span(), (Interval{5, 38}));
}

TEST(Backend, TheDefaultIsNeverOpenClOnACpu) {
    af::setBackend(AF_BACKEND_DEFAULT);
    EXPECT_TRUE(af::getActiveBackend() == AF_BACKEND_CPU ||
                api::active_device().description.is_accelerator);
    EXPECT_NE(af::getAvailableBackends() & AF_BACKEND_CPU, 0);
}

TEST(Layers, IncludeOnlyWhatLiesBeneath) {
    const std::map<std::string, std::string> uses{{"base", ""},
                                                  {"ir", "base"},
                                                  {"emit", "base ir"},
                                                  {"schedule", "base ir"},
                                                  {"runtime", "base ir"},
                                                  {"backends", "base ir emit runtime"},
                                                  {"graph", "base ir runtime"},
                                                  {"plan", "base ir runtime graph schedule"},
                                                  {"ops", "base ir graph plan"},
                                                  {"api", "base runtime backends graph plan ops"}};
    const fs::path root = fs::path(SOURCE_ROOT) / "src";
    int includes = 0;
    for (const fs::path& file : fs::recursive_directory_iterator(root)) {
        const std::string layer = *file.lexically_relative(root).begin();
        std::ifstream text(file);
        for (std::string line; std::getline(text, line);) {
            if (!line.starts_with("#include \"")) continue;
            const std::string used = line.substr(10, line.find('/') - 10);
            EXPECT_TRUE(used == layer || uses.at(layer).find(used) != std::string::npos)
                << file << ": " << line;
            ++includes;
        }
    }
    EXPECT_GT(includes, 100);
}
