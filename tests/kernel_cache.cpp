// The kernel cache on disk holds code that we run. No trouble with it may cost more than time.
#include "backends/backends.hpp"
#include "base/files.hpp"
#include "harness/child.hpp"
#include "harness/folder.hpp"
#include "harness/values.hpp"
#include "runtime/disk_cache.hpp"

#include <sys/resource.h>
#include <sys/stat.h>

#include <flashover.h>
#include <fstream>
#include <list>

using namespace flashover;
using namespace harness;
using runtime::read_cached;
using runtime::write_cached;
namespace fs = std::filesystem;

namespace {

class DiskCache : public testing::Test {
protected:
    void SetUp() override { runtime::set_cache_directory(cache, true); }
    void TearDown() override { runtime::set_cache_directory(before_, true); }

    std::vector<fs::path> entries() const {
        std::vector<fs::path> found;
        for (const fs::path& path : fs::directory_iterator(cache))
            if (path.extension() == ".flashover-kernel") found.push_back(path);
        return found;
    }

    const Folder folder;
    const fs::path cache = folder.path("made/on/demand");

private:
    const std::string before_ = runtime::cache_directory();
};

/// Computes on a device that has no kernels in memory, as a new process would.
dim_t compilations_for_a_sum() {
    static auto* const devices = new backends::Devices;
    const Using device(*devices->emplace_back(backends::find_cpu_devices()[0]));
    const dim_t start = af::getStatistics().compilations;
    EXPECT_EQ(af::sum<float>(af::range(100)), 4950);
    return af::getStatistics().compilations - start;
}

}  // namespace

TEST_F(DiskCache, SparesTheSecondCompilation) {
    EXPECT_EQ(compilations_for_a_sum(), 1);
    EXPECT_EQ(compilations_for_a_sum(), 0);
}

TEST_F(DiskCache, NoticesAnyDamage) {
    write_cached("key", "binary");
    EXPECT_EQ(read_cached("other"), std::nullopt);
    const fs::path entry = entries().at(0);
    const std::string whole = read_file(entry);
    auto expect_mended = [&] {
        EXPECT_EQ(read_cached("key"), std::nullopt);
        write_cached("key", "binary");
        EXPECT_EQ(read_cached("key"), "binary");
    };
    for (size_t place = 0; place <= whole.size(); ++place) {
        std::string changed = whole;
        changed.replace(place, 1, "!");
        std::ofstream(entry) << changed;
        expect_mended();
        fs::resize_file(entry, place < whole.size() ? place : uintmax_t{1} << 36);
        expect_mended();
    }
    fs::remove(entry);
    mkfifo(entry.c_str(), S_IRWXU);
    expect_mended();
}

TEST_F(DiskCache, TrustsOnlyWhatNobodyElseCanWrite) {
    const mode_t mask = umask(0);
    write_cached("key", "binary");
    umask(mask);
    for (const fs::path& path : {cache, entries().at(0)}) {
        EXPECT_EQ(read_cached("key"), "binary");
        for (const fs::perms others : {fs::perms::group_write, fs::perms::others_write}) {
            fs::permissions(path, others, fs::perm_options::add);
            EXPECT_EQ(read_cached("key"), std::nullopt) << path;
            fs::permissions(path, others, fs::perm_options::remove);
        }
        if (geteuid() != 0 || chown(path.c_str(), 1, 1) != 0) continue;
        EXPECT_EQ(read_cached("key"), std::nullopt) << path;
        ASSERT_EQ(chown(path.c_str(), 0, 0), 0);
    }
    fs::permissions(cache, fs::perms::all | fs::perms::sticky_bit);
    write_cached("other", "binary");
    EXPECT_EQ(entries().size(), 1);
}

TEST_F(DiskCache, DropsWhatWasUsedLeastRecently) {
    write_cached("used", "binary");
    const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(100);
    fs::last_write_time(entries().at(0), long_ago);
    for (const char* name : {"1.flashover-kernel", "2.flashover-kernel", "the user's"}) {
        std::ofstream(cache / name).close();
        fs::resize_file(cache / name, 125 << 20);
        fs::last_write_time(cache / name, long_ago + std::chrono::hours(1));
    }
    EXPECT_TRUE(read_cached("used"));
    for (int number = 0; number < 16; ++number)
        write_cached(std::to_string(number), std::string(1 << 20, 'x'));
    uintmax_t total = 0;
    for (const fs::path& entry : entries()) total += fs::file_size(entry);
    EXPECT_LE(total, 256 << 20);
    EXPECT_TRUE(read_cached("used") && read_cached("0") && read_cached("15"));
    EXPECT_TRUE(fs::exists(cache / "the user's"));
}

TEST_F(DiskCache, MayBeImpossibleToWrite) {
    Child without_room([] {
        const rlimit little{100, 100};
        setrlimit(RLIMIT_FSIZE, &little);
        for (int run = 0; run < 2; ++run) EXPECT_EQ(compilations_for_a_sum(), 1);
    });
    EXPECT_TRUE(without_room.passes());
    EXPECT_TRUE(entries().empty());

    std::ofstream(folder.path("file")).close();
    for (const std::string& path : {folder.path("file/beneath"), std::string()}) {
        runtime::set_cache_directory(path, true);
        for (int run = 0; run < 2; ++run) EXPECT_EQ(compilations_for_a_sum(), 1) << path;
    }
}

TEST_F(DiskCache, ServesSixteenProcessesWhileSomeAreKilled) {
    auto rewrite = [](int64_t turn) {
        const std::string key = std::to_string(turn % 3), binary(100000, key[0]);
        write_cached(key, binary);
        EXPECT_TRUE(read_cached(key) == binary);
    };
    std::list<Child> survivors, victims;
    for (int number = 0; number < 8; ++number) {
        survivors.emplace_back([&] {
            compilations_for_a_sum();
            for (int turn = 0; turn < 30; ++turn) rewrite(turn);
        });
    }
    for (int number = 0; number < 8; ++number) {
        victims.emplace_back([&] {
            for (int64_t turn = 0;; ++turn) rewrite(turn);
        });
    }
    for (Child& survivor : survivors) {
        EXPECT_TRUE(survivor.passes());
        EXPECT_TRUE(victims.front().kill());
        victims.pop_front();
    }
    EXPECT_EQ(compilations_for_a_sum(), 0);
}
