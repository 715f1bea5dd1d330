cmake_minimum_required(VERSION 3.19)
project(housegen_examples LANGUAGES C)

find_package(housegen 0.1 REQUIRED)

add_executable(top_floor top_floor.c)
target_link_libraries(top_floor PRIVATE housegen::static)

add_executable(replay replay.c)
target_link_libraries(replay PRIVATE housegen::shared)
