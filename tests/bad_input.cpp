// Every C function, with one argument at a time made wrong or strange. The parameters' types choose
// the trials.
#include "api/c/boundary.hpp"
#include "c_functions.hpp"
#include "costly.hpp"

#include <unistd.h>

#include <af/util.h>
#include <set>

using namespace c_api;
using namespace harness;

namespace {

/// Words to put in an argument's place.
struct Trials {
    std::vector<std::string> wrong;    // each must be refused
    std::vector<std::string> strange;  // each may be
};

Trials for_number(const Parameter& number) {
    if (number.kind == Kind::Flag) return {{}, {number.word == "0" ? "1" : "0"}};
    if (number.kind == Kind::Real) return {{}, {"nan", "inf", "-1", "0", "1e-30", "1e9", "1e30"}};
    const bool is_long = number.bytes == 8;
    Trials trials;
    if (!number.has('!')) trials.strange = {"0", "1", "2", "3"};
    auto& negative = number.has('~') ? trials.strange : trials.wrong;
    if (number.kind == Kind::Enum) negative.insert(negative.end(), {"-1", "1000003"});
    if (number.kind == Kind::Signed)
        negative.insert(negative.end(), {"-2", std::to_string(is_long ? INT64_MIN : INT32_MIN)});
    if (number.kind == Kind::Enum || number.has('!')) return trials;
    trials.strange.push_back(std::to_string(INT32_MAX));
    if (is_long) trials.strange.push_back(std::to_string((int64_t{1} << 40) + 3));
    if (is_long) trials.strange.push_back(std::to_string(INT64_MAX));
    if (number.kind == Kind::Unsigned) trials.strange.emplace_back("-1");
    return trials;
}

Trials for_handle(const Parameter& handle, const std::string& word, bool has_partner) {
    Trials trials;
    (handle.has('?') ? trials.strange : trials.wrong).emplace_back("null");
    if (handle.has('!')) return trials;
    trials.wrong.insert(trials.wrong.end(), {"invented", word == "event" ? "8x8" : "event"});
    if (word != "null") trials.wrong.push_back("released:" + word);
    if (!handle.is_array()) return trials;

    (has_partner && !handle.has('~') ? trials.wrong : trials.strange)
        .push_back("elsewhere:" + word);
    trials.strange.emplace_back("sparse");
    if (word == "sparse") return trials;
    const size_t colon = word.find(':') + 1;
    trials.strange.push_back("wild:" + word);
    for (const char* shape : {"0", "0x8", "8x0", "8x8x0", "1", "1x8", "7x9", "8x8x2x3"})
        trials.strange.push_back(word.substr(0, colon) + shape);
    for (af::dtype type : all_types)
        trials.strange.push_back(
            fmt::format("{}:{}", name(static_cast<flashover::DType>(type)), word.substr(colon)));
    return trials;
}

Trials trials_for(const Function& function, const Parameter& parameter) {
    const std::string& word = parameter.word;
    const bool has_partner = std::ranges::count_if(function.parameters, &Parameter::is_array) > 1;
    if (parameter.kind <= Kind::Real) return for_number(parameter);
    if (word[0] == '&') {
        Trials trials = for_handle(parameter, word.substr(1), has_partner);
        for (auto* words : {&trials.wrong, &trials.strange})
            for (std::string& each : *words) each.insert(0, "&");
        trials.wrong.emplace_back("null");
        return trials;
    }
    if (parameter.kind == Kind::Handle && word[0] != '>' && word != "zeros" &&
        word != "image-bytes")
        return for_handle(parameter, word, has_partner);

    Trials trials;
    (parameter.has('?') ? trials.strange : trials.wrong).emplace_back("null");
    if (word.ends_with("-file")) trials.wrong.emplace_back("no-file");
    if (std::isdigit(word[0]) != 0) {
        trials.wrong.insert(trials.wrong.end(), {"-2x2", fmt::format("{0}x{0}", INT64_MIN)});
        trials.strange = {"0x0", fmt::format("{0}x{0}", INT64_MAX)};
        if (!parameter.has('!')) trials.strange.push_back(fmt::format("{0}x{0}", 1 << 28));
    }
    return trials;
}

enum class Expected { Success, Refusal, Either };

testing::AssertionResult makes_call(const Function& function, Expected expected) {
    Call call(function);
    const af_err code = call.run();
    if (code == AF_SUCCESS) {
        if (expected == Expected::Refusal) return testing::AssertionFailure() << "it was accepted";
        // Nothing but memory may fail later than the call.
        const af_err later = call.evaluate();
        if (later == AF_SUCCESS || (later == AF_ERR_NO_MEM && expected == Expected::Either))
            return testing::AssertionSuccess();
    } else if (expected != Expected::Success) {
        return call.failed_cleanly(code);
    }
    char* message = nullptr;
    af_get_last_error(&message, nullptr);
    const std::unique_ptr<char, af_err (*)(void*)> owner(message, af_free_host);
    return testing::AssertionFailure() << "it failed: " << message;
}

void try_call(const Function& function, Expected expected) {
    std::string written = function.name;
    for (const Parameter& parameter : function.parameters) written += ' ' + parameter.word;
    flashover::runtime::Allocator& allocator = flashover::api::active_device().allocator;
    const int64_t before = allocator.usage().used_buffers;
    EXPECT_TRUE(makes_call(function, expected)) << written;
    EXPECT_LE(allocator.usage().used_buffers, before) << written << " leaks";
}

/// `takes_strange` says whether to make each of the calls that may compile kernels.
void try_function(const Function& valid, const std::function<bool()>& takes_strange) {
    for (size_t place = 0; place < valid.parameters.size(); ++place) {
        const Trials trials = trials_for(valid, valid.parameters[place]);
        Function changed = valid;
        for (const std::string& word : trials.wrong) {
            changed.parameters[place].word = word;
            try_call(changed, Expected::Refusal);
        }
        for (const std::string& word : trials.strange) {
            changed.parameters[place].word = word;
            if (word != valid.parameters[place].word && takes_strange())
                try_call(changed, Expected::Either);
        }
    }
    // Adding a device and deleting it are each other's valid calls, and neither may come first.
    const bool changes_devices = valid.name.ends_with("_device_context") && valid.name[5] != 's';
    if (!changes_devices)
        try_call(valid, valid.is_available() ? Expected::Success : Expected::Refusal);
}

}  // namespace

TEST(CFunctions, AreAllInTheTable) {
    // These return no error code, and have the next test to themselves.
    std::set<std::string> listed{"af_err_to_string", "af_get_last_error", "af_get_revision",
                                 "af_make_seq"};
    for (const Function& function : functions()) listed.insert(function.name);
    const std::string command = fmt::format("nm -P --defined-only /proc/{}/exe", getpid());
    // NOLINTNEXTLINE(bugprone-command-processor)
    const std::shared_ptr<FILE> symbols(popen(command.c_str(), "r"), pclose);
    for (std::array<char, 8192> line{};
         fgets(line.data(), line.size(), symbols.get()) != nullptr;) {
        const std::string symbol(line.data(), std::strcspn(line.data(), " "));
        if (symbol.find('.') != std::string::npos) continue;  // a part that the compiler split off
        for (const char* prefix : {"af_", "afcl_", "afcu_", "flashover_"})
            EXPECT_TRUE(!symbol.starts_with(prefix) || listed.erase(symbol) == 1) << symbol;
    }
    EXPECT_EQ(listed, std::set<std::string>());
}

TEST(CFunctions, WithoutAnErrorCodeTakeAnything) {
    EXPECT_STREQ(af_err_to_string(static_cast<af_err>(1)), "Unknown error");
    EXPECT_TRUE(std::string(af_get_revision()).starts_with("Flashover"));
    EXPECT_EQ(af_make_seq(1, -2, 0).end, -2);
    dim_t length = 0;
    af_eval(nullptr);
    af_get_last_error(nullptr, nullptr);
    af_get_last_error(nullptr, &length);
    EXPECT_GT(length, 0);
}

TEST_P(Backends, EveryFunctionRefusesBadInputCleanly) {
    const bool is_slow =
        GetParam() != "cpu" && !flashover::api::active_device().description.is_accelerator;
    const auto surroundings = prepare_calls();
    for (const Function& function : functions()) {
        // What differs between backends is how they hand out and take back their own objects.
        const bool is_native = !function.name.starts_with("af_") ||
                               function.name.starts_with("af_free_") ||
                               function.name.starts_with("af_alloc_");
        if (is_slow && !is_full_run() && !(is_native && function.parameters.size() <= 3)) continue;
        // A full run on the CPU makes every strange call.
        const int every = !is_full_run() ? 64 : GetParam() == "cpu" ? 1 : 16;
        try_function(function, [&] { return random() % every == 0; });
    }
}
