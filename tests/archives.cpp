// saveArray and readArray.
#include "base/files.hpp"
#include "fuzz/seeds.hpp"
#include "harness/folder.hpp"
#include "harness/values.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <af/backend.h>
#include <csignal>
#include <thread>

using namespace af;
using namespace harness;
using flashover::read_file;
using flashover::replace_file;

namespace {

struct Scratch {
    Folder folder;
    std::string name = folder.path("arrays");
    const char* path = name.c_str();
};

template <typename... Numbers>
std::string packed(Numbers... numbers) {
    return (std::string(reinterpret_cast<const char*>(&numbers), sizeof numbers) + ...);
}

}  // namespace

TEST_P(Backends, ArraysComeBackFromAFile) {
    const Scratch file;
    std::vector<Table> tables;
    for (dtype type : all_types) {
        tables.push_back(Table::random(random, dim4(5, 3, 1, 2), type));
        EXPECT_EQ(saveArray("{} %s", tables.back().upload(), file.path, true), tables.size() - 1);
    }
    saveArray("", array(0, 3), file.path, true);
    saveArray("view", iota(dim4(2, 2)).T(), file.path, true);
    for (unsigned i = 0; i < tables.size(); ++i)
        EXPECT_TRUE(matches(readArray(file.path, i), tables[i]));
    EXPECT_TRUE(matches(readArray(file.path, "{} %s"), tables[0]));
    EXPECT_EQ(readArray(file.path, "").dims(), dim4(0, 3));
    EXPECT_TRUE(holds(readArray(file.path, "view"), {0, 2, 1, 3}));
    EXPECT_EQ(readArrayCheck(file.path, "view"), 15);
    EXPECT_EQ(saveArray("alone", tables[0].upload(), file.path), 0);
    EXPECT_EQ(readArrayCheck(file.path, "view"), -1);
}

TEST(Archives, HaveArrayFiresLayout) {
    const Scratch file;
    saveArray("ab", array{7, 8}, file.path);
    saveArray("c", array{1.5}, file.path, true);
    EXPECT_EQ(read_file(file.name),
              packed('\1', 2, 2, 'a', 'b', 41LL, '\5', 2LL, 1LL, 1LL, 1LL, 7, 8) +
                  packed(1, 'c', 41LL, '\2', 1LL, 1LL, 1LL, 1LL, 1.5));
    offer_as_seed(read_file(file.name));
}

TEST(Archives, ASaveThatIsKilledOrFillsTheDiskLosesNothing) {
    setBackend(AF_BACKEND_CPU);
    const Scratch file;
    const array x = {1, 2}, large = stored(range(50));
    constexpr int refused = 3, killed = 4;
    for (int trial = 0; trial < 16; ++trial) {
        const bool appends = trial % 2 == 0, dies = trial / 2 % 2 == 0;
        saveArray("first", x, file.path);
        const std::string before = read_file(file.name);
        const rlim_t room = before.size() + trial / 4 * 31;
        const pid_t child = fork();
        if (child == 0) {
            std::signal(SIGXFSZ, dies ? +[](int) { _exit(killed); } : SIG_IGN);
            const rlimit limit{room, room};
            setrlimit(RLIMIT_FSIZE, &limit);
            int number = 0;
            const af_err code = af_save_array(&number, "lost", large.get(), file.path, appends);
            _exit(code == AF_ERR_RUNTIME ? refused : 0);
        }
        int status = 0;
        waitpid(child, &status, 0);
        EXPECT_EQ(WEXITSTATUS(status), dies ? killed : refused);
        EXPECT_EQ(read_file(file.name).substr(0, dies ? before.size() : std::string::npos), before);
        EXPECT_EQ(saveArray("next", large, file.path, true), 1);
        EXPECT_TRUE(same(readArray(file.path, "next"), large));
    }
}

TEST(Archives, WhatPrecedesArrayFiresOwnInterruptedAppendCanBeRead) {
    const Scratch file;
    // It raises the count first.
    replace_file(file.name, packed('\1', 2, 1, 'a', 37LL, '\5', 1LL, 1LL, 1LL, 1LL, 7, 1, 'b'));
    EXPECT_TRUE(holds(readArray(file.path, "a"), {7}));
    EXPECT_TRUE(refuses(AF_ERR_RUNTIME, {"after 1 arrays"}, [&] { readArray(file.path, "b"); }));
}

TEST(Archives, AnInterruptedAppendLosesNothing) {
    const Scratch file;
    saveArray("first", array{1, 2}, file.path, true);
    const std::string before = read_file(file.name);
    saveArray("lost", constant(3, 10), file.path, true);
    const std::string record = read_file(file.name).substr(before.size());
    for (size_t written = 0; written <= record.size(); ++written) {
        replace_file(file.name, before + record.substr(0, written));
        EXPECT_EQ(readArrayCheck(file.path, "lost"), -1);
        EXPECT_EQ(saveArray("next", array{4}, file.path, true), 1);
        EXPECT_TRUE(holds(readArray(file.path, 0U), {1, 2}));
        EXPECT_TRUE(holds(readArray(file.path, "next"), {4}));
    }
}

TEST(Archives, ThreadsAppendInTurn) {
    const Scratch file;
    const array x = {1, 2};
    std::vector<std::jthread> threads;
    for (int number = 0; number < 8; ++number) {
        threads.emplace_back([&] {
            for (int i = 0; i < 10; ++i) saveArray("x", x, file.path, true);
        });
    }
    threads.clear();
    EXPECT_EQ(saveArray("last", x, file.path, true), 80);
    EXPECT_TRUE(same(readArray(file.path, 79), x));
}

TEST(Archives, DamageIsRefused) {
    const Scratch file;
    auto read = [&] { readArray(file.path, 0U); };
    EXPECT_TRUE(refuses(AF_ERR_RUNTIME, {file.name, "No such file"}, read));
    saveArray("k", array{1, 2}, file.path);
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"'other'"}, [&] { readArray(file.path, "other"); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"number 1"}, [&] { readArray(file.path, 1); }));

    const std::string whole = read_file(file.name);
    std::vector<std::string> damaged{"some other kind of file"};
    for (size_t length = 1; length < whole.size(); ++length)
        damaged.push_back(whole.substr(0, length));
    // The version, the type, and the top byte of the count, of each length and of each extent.
    for (size_t place : {0, 4, 8, 17, 18, 26, 34, 42, 50})
        damaged.emplace_back(whole)[place] = '\xc0';
    for (size_t place : {8, 17, 26, 50}) damaged.emplace_back(whole)[place] = '\x40';
    for (const std::string& contents : damaged) {
        replace_file(file.name, contents);
        EXPECT_TRUE(refuses(AF_ERR_RUNTIME, {file.name}, read));
        EXPECT_TRUE(refuses(AF_ERR_RUNTIME, {file.name},
                            [&] { saveArray("k", array{1}, file.path, true); }));
        EXPECT_EQ(read_file(file.name), contents);
    }
}
