add_executable(edges edges.cpp)
target_link_libraries(edges PRIVATE af)
