#include "cli/commands.hpp"

int main(int count, char** arguments) { return tiller::cli::main(count, arguments); }
