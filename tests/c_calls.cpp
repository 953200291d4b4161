// Turns the table's words into arguments, and cleans up after the call.
#include "api/c/boundary.hpp"
#include "c_functions.hpp"
#include "harness/folder.hpp"
#include "harness/setting.hpp"
#include "runtime/disk_cache.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <af/memory.h>
#include <af/opencl.h>
#include <arrayfire.h>
#include <flashover.h>
#include <map>
#include <sstream>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace c_api {

using namespace harness;
using flashover::api::active_device;

class Surroundings {
public:
    Surroundings() {
        af::saveArray("{} %s", af::array{1, 2}, array_file.c_str());
        af::saveImageNative(image_file.c_str(), af::array(2, 2, u8));
        af_window window = nullptr;
        has_windows = af_create_window(&window, 64, 64, nullptr) == AF_SUCCESS;
        af_destroy_window(window);
        // Whatever a huge size asks for is then refused, and not computed.
        device_.description.memory_bytes = 64 << 20;
        current = this;
    }
    Surroundings(const Surroundings&) = delete;
    Surroundings& operator=(const Surroundings&) = delete;
    ~Surroundings() { device_.description.memory_bytes = capacity_; }

    static inline Surroundings* current = nullptr;

    Folder folder;
    std::string array_file = folder.path("arrays"), image_file = folder.path("image.png"),
                new_file = folder.path("new.png"), no_file = folder.path("no/{} %n.png"),
                cache_folder = flashover::runtime::cache_directory();
    bool has_windows = false;

private:
    flashover::runtime::Device& device_ = active_device();
    int64_t capacity_ = device_.description.memory_bytes;
    Setting frames_{"FLASHOVER_WINDOW_FOLDER", folder.path("frames").c_str()};
    Setting disabled_{"AF_DISABLE_GRAPHICS", nullptr};
};

std::shared_ptr<Surroundings> prepare_calls() { return std::make_shared<Surroundings>(); }

namespace {

constexpr uint64_t untouched = 0x5a5a5a5a5a5a5a5a;

bool take_prefix(std::string& word, std::string_view prefix) {
    const bool has_it = word.starts_with(prefix);
    if (has_it) word.erase(0, prefix.size());
    return has_it;
}

std::array<dim_t, 4> to_lengths(const std::string& word) {
    std::array<dim_t, 4> lengths{1, 1, 1, 1};
    std::istringstream text(word);
    for (dim_t* next = lengths.data(); text >> *next && text.ignore(); ++next) {
    }
    return lengths;
}

/// Floats make a textured, symmetric matrix. Integers are fit for indices, keys and pivots. Wild
/// ones are fit for nothing.
Table to_table(std::string word) {
    const bool is_wild = take_prefix(word, "wild:");
    af::dtype type = f32;
    for (af::dtype named : all_types)
        if (take_prefix(word, std::string(name(static_cast<flashover::DType>(named))) + ':'))
            type = named;
    return {af::dim4(4, to_lengths(word).data()), type, [&](const Place& place) -> Complex {
                const auto [i, j, k, l] = place;
                if (is_wild) return std::array{1e300, af::NaN, -1e300, -3e38, 3e38}[(i + j) % 5];
                if (!is_floating(static_cast<flashover::DType>(type))) return 1 + i / 4 % 2;
                return (i * i + j * j + 5 * i * j + k + l) % 13 * 16 + (i == j ? 50 : 1);
            }};
}

/// What a C function gives through its first parameter.
template <typename Result, typename... Parameters, typename... Arguments>
void* made_by(af_err (*function)(Result*, Parameters...), Arguments... arguments) {
    Result result = nullptr;
    function(&result, arguments...);
    return result;
}

template <typename Item>
void* kept(Item item) {
    static Item only;
    return &(only = item);
}

void* make_manager() {
    void* manager = made_by(af_create_memory_manager);
    af_memory_manager_set_alloc_fn(
        manager, [](void* self, void** memory, int, unsigned, dim_t* bytes, unsigned) {
            return af_memory_manager_native_alloc(self, memory, *bytes);
        });
    af_memory_manager_set_unlock_fn(manager, [](void* self, void* memory, int) {
        return af_memory_manager_native_free(self, memory);
    });
    return manager;
}

void* make_corner() {
    return new flashover_corner{.array = made_by(af_retain_array, af::array(4, 4).get())};
}

af_err release_corner(void* corner) {
    return af_release_array(
        std::unique_ptr<flashover_corner>(static_cast<flashover_corner*>(corner))->array);
}

struct Thing {
    void* (*make)();
    af_err (*release)(void*) = nullptr;
};

const Thing& thing(const std::string& word) {
    static const af_seq pair{0, 1, 1};
    static const af_index_t over_pair{.idx{.seq = pair}, .isSeq = true};
    using Here = Surroundings;
    // clang-format off
    static const std::map<std::string, Thing> things{
        {"", {nullptr, af_release_array}},
        {"lent", {}},
        {"null", {[]() -> void* { return nullptr; }}},
        {"invented", {[] { return kept(std::array<void*, 8>{}); }}},
        {"zeros", {[] { return kept(std::array<double, 256>{}); }}},
        {"text", {[] { return kept(std::to_array("{} %s")); }}},
        {"image-bytes", {[] { return kept(std::to_array("P2 1 1 9 4 \n")); }}},
        {"array-file", {[]() -> void* { return Here::current->array_file.data(); }}},
        {"image-file", {[]() -> void* { return Here::current->image_file.data(); }}},
        {"new-file", {[]() -> void* { return Here::current->new_file.data(); }}},
        {"no-file", {[]() -> void* { return Here::current->no_file.data(); }}},
        {"cache-folder", {[]() -> void* { return Here::current->cache_folder.data(); }}},
        {"ranges", {[] { return kept(std::array{pair, pair, af_span, af_span}); }}},
        {"indices", {[] { return kept(std::array{over_pair, over_pair, over_pair, over_pair}); }}},
        {"cell", {[] { return kept(af_cell{}); }}},
        {"corner", {make_corner, release_corner}},
        {"event", {[] { return made_by(af_create_event); }, af_delete_event}},
        {"features", {[] { return made_by(af_create_features, 4); }, af_release_features}},
        {"manager", {make_manager, af_release_memory_manager}},
        {"engine", {[] { return made_by(af_create_random_engine, AF_RANDOM_ENGINE_DEFAULT, 1); },
                    af_release_random_engine}},
        {"window", {[] { return made_by(af_create_window, 64, 64, ""); }, af_destroy_window}},
        {"picture", {[] { return made_by(af_save_image_memory, af::array(2, u8).get(), AF_FIF_BMP); },
                     af_delete_image_memory}},
        {"pinned", {[] { return made_by(af_alloc_pinned, 64); }, af_free_pinned}},
        {"memory", {[] { return made_by(af_alloc_device_v2, 64); }, af_free_device_v2}},
        {"old-memory", {[] { return made_by(af_alloc_device, 64); }, af_free_device}},
        {"heap", {[] { return made_by(af_alloc_host, 64); }, af_free_host}},
        {"indexers", {[] { return made_by(af_create_indexers); },
                      [](void* all) { return af_release_indexers(static_cast<af_index_t*>(all)); }}},
        {"cl-device", {[] { return made_by(afcl_get_device_id); }}},
        {"cl-context", {[] { return made_by(afcl_get_context, false); }}}};
    // clang-format on
    return things.at(word);
}

bool names_array(const std::string& word) {
    return word.ends_with("sparse") || (std::isdigit(word.back()) != 0);
}

}  // namespace

bool Parameter::is_array() const {
    return (kind == Kind::Handle || word[0] == '&') && names_array(word);
}

bool Function::is_available() const {
    const af::Backend active = af::getActiveBackend();
    if (name.starts_with("afcu_")) return active == AF_BACKEND_CUDA;
    if (name.starts_with("afcl_")) return active == AF_BACKEND_OPENCL;
    if (name == "flashover_get_sycl_queue") return active == AF_BACKEND_ONEAPI;
    return Surroundings::current->has_windows ||
           std::ranges::none_of(parameters,
                                [](const Parameter& one) { return one.word.ends_with("window"); });
}

Call::Call(const Function& function) : function_(function) {
    for (const Parameter& parameter : function.parameters) arguments_.push_back(make(parameter));
}

Call::~Call() {
    for (const Place& place : places_) {
        if (place.holds != "none" && place.words[0] != untouched && thing(place.holds).release)
            thing(place.holds).release(std::bit_cast<void*>(place.words[0]));
    }
    for (const auto& clean_up : cleanups_) clean_up();
}

uint64_t Call::make(const Parameter& parameter) {
    std::string word = parameter.word;
    if (parameter.kind == Kind::Real) return std::bit_cast<uint64_t>(std::stod(word));
    if (parameter.kind < Kind::Real) return std::stoull(word);
    void* address = nullptr;
    if (take_prefix(word, ">")) {
        const bool is_plain = word.empty() && parameter.kind != Kind::HandleResult;
        address =
            places_.emplace_back(Place{std::vector(1024, untouched), is_plain ? "none" : word})
                .words.data();
    } else if (take_prefix(word, "&")) {
        std::array<void*, 5>& list = lists_.emplace_back();
        std::fill_n(list.begin(), 4, make_handle(word));
        // A null output is replaced by a new array.
        if (list[0] == nullptr) cleanups_.emplace_back([&list] { af_release_array(list[0]); });
        address = list.data();
    } else if (parameter.kind == Kind::Input && names_array(word)) {
        address = lengths_.emplace_back(to_lengths(word)).data();
    } else {
        address = make_handle(word);
    }
    return std::bit_cast<uint64_t>(address);
}

void* Call::make_handle(const std::string& whole_word) {
    std::string word = whole_word;
    const bool is_released = take_prefix(word, "released:");
    void* handle = nullptr;
    if (names_array(word)) {
        const Using where(take_prefix(word, "elsewhere:") ? interpreter_for({}) : active_device());
        const bool is_lazy = take_prefix(word, "lazy:"), is_sparse = word == "sparse";
        const Table table = to_table(is_sparse ? "8x8" : word);
        const af::array x = is_sparse ? sparse(table.upload()) : table.upload();
        handle = made_by(is_lazy ? af_copy_array : af_retain_array, x.get());
        if (!is_released) inputs_.emplace_back(handle, table);
        word.clear();
    } else {
        handle = thing(word).make();
    }
    auto release = [handle, is_array = word.empty(), function = thing(word).release] {
        if (is_array) af_unlock_array(handle);
        if (function != nullptr) function(handle);
    };
    // Only the function that frees them takes these, and nothing can tell that it has.
    if (word == "heap" || word == "indexers") return handle;
    is_released ? release() : cleanups_.push_back(release);
    return handle;
}

af_err Call::run() {
    const Using same_device_afterwards(active_device());
    const bool prints = function_.name.starts_with("af_print") || function_.name == "af_info";
    if (prints) testing::internal::CaptureStdout();
    const af_err code = function_.invoke(function_.address, arguments_.data());
    if (prints) testing::internal::GetCapturedStdout();
    return code;
}

std::vector<af::array> Call::arrays() const {
    std::vector<af::array> found;
    auto add = [&](af_array handle) {
        if (af_retain_array(&handle, handle) == AF_SUCCESS) found.emplace_back(handle);
    };
    for (const Place& place : places_)
        if (place.holds.empty()) add(std::bit_cast<af_array>(place.words[0]));
    for (const auto& [handle, table] : inputs_) add(handle);
    return found;
}

af_err Call::evaluate() {
    for (const af::array& x : arrays())
        if (const af_err code = x.elements() <= 1 << 16 ? af_eval(x.get()) : AF_SUCCESS)
            return code;
    return AF_SUCCESS;
}

testing::AssertionResult Call::failed_cleanly(af_err code) const {
    char* text = nullptr;
    af_get_last_error(&text, nullptr);
    const std::string message = text;
    af_free_host(text);
    auto failure = [&] { return testing::AssertionFailure() << '"' << message << "\": "; };
    if (code == AF_ERR_INTERNAL) return failure() << "it blames the library";
    if (!message.starts_with(function_.name + ": ") || message.size() < function_.name.size() + 12)
        return failure() << "it does not name the function and a cause";
    for (const Place& place : places_)
        if (place.words[0] != untouched) return failure() << "it wrote a result";
    for (const auto& [handle, table] : inputs_) {
        const af::array input(made_by(af_retain_array, handle));
        if (const auto is_whole = matches(input, table); !is_whole)
            return failure() << "it changed an input: " << is_whole.message();
    }
    return testing::AssertionSuccess();
}

}  // namespace c_api
