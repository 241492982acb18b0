cmake_minimum_required(VERSION 3.16)
project(my_kernels LANGUAGES CXX)

include(stridewise/target.cmake)

# Gives my_kernels.so in the build folder, for `stridewise gate --target`.
stridewise_add_target(my_kernels adapter.cpp permute.cpp)
