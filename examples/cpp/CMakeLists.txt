cmake_minimum_required(VERSION 3.20)
project(gate LANGUAGES CXX)

find_package(sluice REQUIRED)
add_executable(gate gate.cc)
target_link_libraries(gate PRIVATE sluice::sluice)
