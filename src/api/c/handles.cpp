#include "api/c/handles.hpp"

#include "api/c/handle_table.hpp"

namespace flashover::api {
namespace {

constinit HandleTable<Array, HandleKind::Array> arrays;

}  // namespace

af_array make_handle(Array array) { return arrays.add(std::move(array)); }
Array& get(af_array handle) { return arrays[handle]; }
void release(af_array handle) { arrays.release(handle); }

}  // namespace flashover::api
