add_executable(workloads main.cpp pipelines.cpp workloads.cpp)
target_link_libraries(workloads PRIVATE af)
