#pragma once

// The JSON form of a device's "programs".

#include "persona/json/json_node.hpp"
#include "persona/model/recorded_program.hpp"

namespace clpersona::persona {

/// Reads one element of the list into `programs`, replacing any program with the same key.
void read_program(const Node& node, RecordedPrograms& programs);
RefusedLaunch read_refused_launch(const Node& node);

/// The list of kernels comes last.
OrderedJson program_json(const std::string& key, const RecordedProgram& program);
OrderedJson refused_launch_json(const RefusedLaunch& launch);

}  // namespace clpersona::persona
