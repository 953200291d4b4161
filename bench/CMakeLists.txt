add_executable(workloads main.cpp pipelines.cpp workloads.cpp)
target_link_libraries(workloads PRIVATE af)

add_executable(imaging imaging.cpp)
target_link_libraries(imaging PRIVATE af)
