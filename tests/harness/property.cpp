#include "harness/property.hpp"

#include "api/c/boundary.hpp"

namespace harness {
namespace {

Shapes broadcasting_shapes(Random& random, int count) {
    Shapes shapes(count, awkward_shape(random));
    for (af::dim4& dims : std::span(shapes).subspan(1))
        if (random() % 3 == 0) dims[random() % 2] = 1;
    return shapes;
}

Arrays upload(const std::vector<Table>& tables) {
    Arrays arrays;
    for (const Table& table : tables) arrays.push_back(table.upload());
    return arrays;
}

/// Every operand in each disguise, and then with its first column broadcast over the others.
void check_every_disguise(const std::vector<Table>& tables, const Operation& operation,
                          const af::array& expected) {
    for (int disguise = 0; disguise < static_cast<int>(Disguise::Count); ++disguise) {
        Arrays views;
        for (const Table& table : tables)
            views.push_back(disguised(table, static_cast<Disguise>(disguise)));
        EXPECT_TRUE(same(operation(views), expected)) << "in disguise " << disguise;
    }
    Arrays stretched, copies;
    for (const Table& table : tables) {
        stretched.push_back(tile(table.upload().col(0), 1, table.dims[1]));
        copies.push_back(stored(stretched.back().copy()));
    }
    EXPECT_TRUE(same(operation(stretched), operation(copies))) << "when broadcast";
}

}  // namespace

void check_once(Random& random, const Property& property, const Operation& operation, int trial) {
    const af::dtype type = pick(random, property.types);
    std::vector<Table> tables;
    testing::Message about;
    about << name(static_cast<flashover::DType>(type));
    for (const af::dim4& dims : property.shapes != nullptr
                                    ? property.shapes(random)
                                    : broadcasting_shapes(random, property.operands)) {
        tables.push_back(Table::random(random, dims, type, property.sums));
        about << " [" << dims << "]";
    }
    SCOPED_TRACE(about);
    const af::array expected = stored(operation(upload(tables)));

    Arrays views;
    testing::Message disguises;
    for (const Table& table : tables) {
        const auto disguise = static_cast<Disguise>(random() % static_cast<int>(Disguise::Count));
        views.push_back(disguised(table, disguise));
        disguises << static_cast<int>(disguise) << ' ';
    }
    EXPECT_TRUE(same(operation(views), expected)) << "on views " << disguises;

    const flashover::runtime::Device& device = flashover::api::active_device();
    const bool is_quick = !device.target.has_thread_groups || device.description.is_accelerator;
    if (is_full_run() || (is_quick && trial == 0))
        check_every_disguise(tables, operation, expected);

    // A lazy producer, with one operand a stretched row, and a consumer behind a view.
    const af::array row = tile(tables[0].upload().row(0), tables[0].dims[0]);
    auto pipeline = [&](auto step) {
        Arrays operands = upload(tables);
        operands[0] = step(operands[0] - row);
        const af::array result = step(operation(operands));
        return result + flip(result, 0);
    };
    EXPECT_TRUE(same(pipeline(std::identity()), pipeline(stored))) << "when fused";

    const Using twin(interpreter_for(device.target));
    EXPECT_TRUE(same(expected, operation(upload(tables)), property.ulps))
        << "against the interpreter";
}

}  // namespace harness
