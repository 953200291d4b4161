#include "backends/cpu/assembler.hpp"

#include "base/error.hpp"
#include "base/library.hpp"
#include "emit/llvm.hpp"

#include <atomic>
#include <mutex>

namespace flashover::backends::cpu {
namespace {

using Ref = void*;  // any of LLVM's opaque references

#ifdef __x86_64__
constexpr const char* architecture = "X86";
#else
constexpr const char* architecture = "AArch64";
#endif

// The schedules have done the optimising; anything more only costs compile time.
constexpr const char* passes = "function(sroa,early-cse,loop-mssa(licm),simplifycfg)";

std::vector<std::string> library_names() {
    std::vector<std::string> names;
    for (int version : {16, 17, 15}) names.push_back(fmt::format("libLLVM-{}.so.1", version));
    for (int version = 18; version <= 21; ++version)
        names.push_back(fmt::format("libLLVM.so.{}.1", version));
    return names;
}

/// The part of LLVM's C API that we use. Its headers need not be installed.
struct Llvm {
    Library library{library_names(), "LLVM 15 or later, which compiles kernels for the CPU"};

    Ref (*create_context)() = library["LLVMContextCreate"];
    void (*dispose_context)(Ref) = library["LLVMContextDispose"];
    Ref (*create_buffer)(const char*, size_t,
                         const char*) = library["LLVMCreateMemoryBufferWithMemoryRangeCopy"];
    const char* (*buffer_start)(Ref) = library["LLVMGetBufferStart"];
    size_t (*buffer_size)(Ref) = library["LLVMGetBufferSize"];
    void (*dispose_buffer)(Ref) = library["LLVMDisposeMemoryBuffer"];
    int (*parse)(Ref, Ref, Ref*, char**) = library["LLVMParseIRInContext"];
    char* (*default_triple)() = library["LLVMGetDefaultTargetTriple"];
    char* (*host_name)() = library["LLVMGetHostCPUName"];
    char* (*host_features)() = library["LLVMGetHostCPUFeatures"];
    void (*dispose_message)(char*) = library["LLVMDisposeMessage"];
    int (*find_target)(const char*, Ref*, char**) = library["LLVMGetTargetFromTriple"];
    Ref (*create_machine)(Ref, const char*, const char*, const char*, int, int,
                          int) = library["LLVMCreateTargetMachine"];
    Ref (*create_layout)(Ref) = library["LLVMCreateTargetDataLayout"];
    void (*dispose_layout)(Ref) = library["LLVMDisposeTargetData"];
    void (*set_layout)(Ref, Ref) = library["LLVMSetModuleDataLayout"];
    void (*set_target)(Ref, const char*) = library["LLVMSetTarget"];
    Ref (*create_options)() = library["LLVMCreatePassBuilderOptions"];
    Ref (*run_passes)(Ref, const char*, Ref, Ref) = library["LLVMRunPasses"];
    int (*emit)(Ref, Ref, int, char**, Ref*) = library["LLVMTargetMachineEmitToMemoryBuffer"];
    char* (*error_message)(Ref) = library["LLVMGetErrorMessage"];
    void (*dispose_error_message)(char*) = library["LLVMDisposeErrorMessage"];
    void (*consume_error)(Ref) = library["LLVMConsumeError"];
    Ref (*create_jit)(Ref*, Ref) = library["LLVMOrcCreateLLJIT"];
    Ref (*main_dylib)(Ref) = library["LLVMOrcLLJITGetMainJITDylib"];
    Ref (*create_generator)(Ref*, const char*, char, Ref,
                            Ref) = library["LLVMOrcCreateDynamicLibrarySearchGeneratorForPath"];
    void (*add_generator)(Ref, Ref) = library["LLVMOrcJITDylibAddGenerator"];
    Ref (*create_tracker)(Ref) = library["LLVMOrcJITDylibCreateResourceTracker"];
    Ref (*remove_tracked)(Ref) = library["LLVMOrcResourceTrackerRemove"];
    void (*release_tracker)(Ref) = library["LLVMOrcReleaseResourceTracker"];
    Ref (*add_object)(Ref, Ref, Ref) = library["LLVMOrcLLJITAddObjectFileWithRT"];
    Ref (*look_up)(Ref, Ref*, const char*) = library["LLVMOrcLLJITLookup"];

    std::string triple = take(default_triple()), processor = take(host_name()),
                features = take(host_features());
    Ref options = create_options();
    Ref target = nullptr, jit = nullptr;

    std::mutex mutex;
    std::vector<Ref> idle_machines;  // slow to make, and good for one thread at a time

    Llvm() {
        for (const char* part : {"TargetInfo", "Target", "TargetMC", "AsmPrinter"}) {
            void (*initialize)() = library[fmt::format("LLVMInitialize{}{}", architecture, part)];
            initialize();
        }
        char* message = nullptr;
        if (find_target(triple.c_str(), &target, &message) != 0)
            fail(Cause::Driver, "LLVM: {}", take(message));
        check(create_jit(&jit, nullptr));
        // Kernels call maths routines, and half conversions where the processor has none.
        for (const char* name : {"libmvec.so.1", "libm.so.6", "libgcc_s.so.1"}) {
            Ref generator = nullptr;
            if (Ref error = create_generator(&generator, name, 0, nullptr, nullptr))
                consume_error(error);
            else
                add_generator(main_dylib(jit), generator);
        }
    }

    std::string take(char* message) const {
        return std::unique_ptr<char, void (*)(char*)>(message, dispose_message).get();
    }

    void check(Ref error) const {
        if (error == nullptr) return;
        const std::unique_ptr<char, void (*)(char*)> message(error_message(error),
                                                             dispose_error_message);
        fail(Cause::Internal, "LLVM: {}", message.get());
    }

    std::shared_ptr<void> borrow_machine() {
        // The large code model, because arrays of gigabytes can lie between code and its constants.
        constexpr int default_level = 2, static_relocation = 1, large_model = 6;
        std::unique_lock lock(mutex);
        if (idle_machines.empty()) {
            idle_machines.push_back(create_machine(target, triple.c_str(), processor.c_str(),
                                                   features.c_str(), default_level,
                                                   static_relocation, large_model));
        }
        Ref machine = idle_machines.back();
        idle_machines.pop_back();
        lock.unlock();
        return {machine, [this](Ref returned) {
                    const std::lock_guard guard(mutex);
                    idle_machines.push_back(returned);
                }};
    }
};

Llvm& llvm() {
    static auto* const only = new Llvm;
    return *only;
}

}  // namespace

std::string assembler_identity() {
    return fmt::format("{} {} {} {}", llvm().library.name(), passes, llvm().processor,
                       llvm().features);
}

std::string assemble(const std::string& source) {
    Llvm& api = llvm();
    const std::shared_ptr<void> machine = api.borrow_machine(),
                                context(api.create_context(), api.dispose_context);
    const std::shared_ptr<void> layout(api.create_layout(machine.get()), api.dispose_layout);
    Ref module = nullptr, object = nullptr;  // the context owns the module
    char* message = nullptr;
    if (api.parse(context.get(), api.create_buffer(source.data(), source.size(), "source"), &module,
                  &message) != 0)
        fail(Cause::Internal, "LLVM refused a kernel: {}", api.take(message));
    api.set_target(module, api.triple.c_str());
    api.set_layout(module, layout.get());
    api.check(api.run_passes(module, passes, machine.get(), api.options));
    constexpr int object_file = 1;
    if (api.emit(machine.get(), module, object_file, &message, &object) != 0)
        fail(Cause::Internal, "LLVM could not compile a kernel: {}", api.take(message));
    const std::shared_ptr<void> owner(object, api.dispose_buffer);
    return {api.buffer_start(object), api.buffer_size(object)};
}

LinkedKernel link(std::string object) {
    Llvm& api = llvm();
    // Kernels share one symbol table, so each gets a name of its own, of the same length.
    static std::atomic<uint64_t> linked{0};
    const std::string symbol = fmt::format("k{:0{}x}", ++linked, emit::llvm_entry.size() - 1);
    object.replace(object.rfind(emit::llvm_entry), symbol.size(), symbol);

    const std::shared_ptr<void> tracker(api.create_tracker(api.main_dylib(api.jit)),
                                        [&api](Ref tracked) {
                                            api.consume_error(api.remove_tracked(tracked));
                                            api.release_tracker(tracked);
                                        });
    api.check(api.add_object(api.jit, tracker.get(),
                             api.create_buffer(object.data(), object.size(), "object")));
    Ref address = nullptr;
    api.check(api.look_up(api.jit, &address, symbol.c_str()));
    return {Library::Symbol{address}, tracker};
}

}  // namespace flashover::backends::cpu
