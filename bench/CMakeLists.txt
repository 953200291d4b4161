add_executable(workloads main.cpp workloads.cpp)
target_link_libraries(workloads PRIVATE af)
