"use strict";
// The catalogue in memory. catalogue_data.cpp writes `catalogueData`, which has:
//
//   personas    each with its platforms and their devices
//   texts       every string of the facts, once; a `text` below is a position in this list
//   sets        sets of devices, as hexadecimal digits that each stand for four devices
//   facts       for each kind, rows of [text of the name, values, marks]
//                 a value is [set, text or list of texts, its number or null for an error code]
//                 a mark is [set, text that says how the value was inferred]
//   reference   what the tables say about rules and queries
//
// Names come from strangers, so they are keys of Maps and never of objects.

const NOT_KNOWN = "not known";
const CONDUCT_UNKNOWN = "Nobody probed this on these devices, and their profiles do not infer it.";

const KINDS = new Map([
  ["extension", {title: "Extensions", one: "Extension"}],
  ["feature", {title: "OpenCL C features", one: "OpenCL C feature",
    unknown: "These profiles have no list of features, which only OpenCL 3.0 added."}],
  ["query", {title: "Limits and other answers", one: "Device query"}],
  ["platform", {title: "Platform answers", one: "Platform query"}],
  ["format", {title: "Image formats", one: "Image format"}],
  ["defect", {title: "Known defects", one: "Known defect",
    unknown: "No report says that these devices have the defect. Nobody tested them for it."}],
  ["kernel", {title: "Overrides for kernels", one: "Override for a kernel"}],
  ["rule", {title: "Rules", one: "Rule of conduct", isConduct: true, unknown: CONDUCT_UNKNOWN,
    about: "A rule is a situation, most often a mistake in a call, to which drivers react differently."}],
  ["trait", {title: "Traits", one: "Trait", isConduct: true, unknown: CONDUCT_UNKNOWN,
    about: "A trait is a choice that the specification leaves to the driver. It is true or false."}],
  ["measure", {title: "Measures", one: "Measure", isConduct: true, unknown: CONDUCT_UNKNOWN,
    about: "A measure is a number that the specification leaves to the driver."}],
  ["result", {title: "Kernel facts", one: "Kernel fact", isConduct: true, unknown: CONDUCT_UNKNOWN,
    about: "A kernel fact is what a kernel computes where the specification leaves that open."}],
  ["compiler", {title: "Compiler facts", one: "Compiler fact", isConduct: true,
    unknown: CONDUCT_UNKNOWN, about: "A compiler fact describes the driver's OpenCL C compiler."}],
  ["order", {title: "Order of checks", one: "Order of checks", isConduct: true,
    unknown: CONDUCT_UNKNOWN,
    about: "If a call has two faults, each driver reports the one that it checks first."}],
]);

// How a value is known, from the most to the least certain.
const EVIDENCE = new Map([
  ["observed", "Observed on the real driver and device"],
  ["simulated", "Observed on the real driver over simulated hardware, which decides its memory and clock"],
  ["reported", "Read from a user's report"],
  ["authored", "Written by the profile's author, or inherited from the profile that it extends"],
  ["inferred", "Not observed, but taken from another source"],
]);
const EVIDENCE_OF_ORIGIN = new Map([
  ["recorded", "observed"], ["simulated", "simulated"], ["imported", "reported"],
  ["authored", "authored"],
]);

const personas = catalogueData.personas;
const devices = [];
for (const persona of personas) {
  persona.isProbed = ["recorded", "simulated"].includes(persona.origin);
  persona.devices = persona.platforms.flatMap((platform) => platform.devices.map((device) => {
    Object.assign(device, {persona, platform, index: devices.length});
    devices.push(device);
    return device;
  }));
}

function findPersona(name) {
  return personas.find((persona) => persona.name === name);
}

function devicesInSet(position) {
  const digits = catalogueData.sets[position];
  return devices.filter(({index}) => parseInt(digits[index >> 2], 16) >> (index & 3) & 1);
}

/** One thing that can be known of a device, such as an extension or a rule. */
class Fact {
  constructor(kind, name) {
    Object.assign(this, {kind, name, meaning: "", expected: "", topic: "", values: [], marks: []});
    /** The facts that narrow this one to some calls. */
    this.exceptions = [];
    this.general = this;
  }

  /** What the device has: {text, items, number, isError, evidence, source}, or undefined. */
  on(device) {
    return this.statedOn(device) ?? fallbacks.get(this.kind)?.statedOn(device);
  }

  /** Of the facts that the device has, the narrowest that holds for all calls of this one. */
  coveringOn(device) {
    const parts = (fact) => fact.name.split("@").slice(1);
    const own = parts(this);
    if (own.some((part) => /^image\d/.test(part))) own.push("image");
    // As in persona/conduct/situation.hpp, a function counts for a little more than a detail.
    const narrowness = (fact) =>
      parts(fact).reduce((sum, part) => sum + (detailMeanings.has(part) ? 2 : 3), 0);
    return [this.general, ...this.general.exceptions]
      .filter((fact) => fact.on(device) && parts(fact).every((part) => own.includes(part)))
      .sort((a, b) => narrowness(b) - narrowness(a))[0];
  }

  statedOn(device) {
    this.byDevice ??= this.unpack();
    return this.byDevice.get(device);
  }

  unpack() {
    const {texts} = catalogueData;
    const byDevice = new Map();
    for (const [set, content, number] of this.values) {
      const items = Array.isArray(content) ? content.map((item) => texts[item]) : undefined;
      // Only in an order of checks does the order of a list matter.
      if (this.kind !== "order") items?.sort();
      const text = (items ? items.join(", ") : texts[content]).trim() || "(empty)";
      for (const device of devicesInSet(set)) {
        byDevice.set(device, {text, items, number: number ?? undefined, isError: number === null,
          evidence: EVIDENCE_OF_ORIGIN.get(device.persona.origin), source: ""});
      }
    }
    for (const [set, mark] of this.marks) {
      for (const device of devicesInSet(set)) {
        Object.assign(byDevice.get(device), {evidence: "inferred", source: texts[mark]});
      }
    }
    return byDevice;
  }
}

const factsByKind = new Map([...KINDS.keys()].map((kind) => [kind, new Map()]));
/** For each kind, the value of the facts that a device does not state, if that is known. */
const fallbacks = new Map();
const detailMeanings = new Map();

function addFact(kind, name) {
  const named = factsByKind.get(kind);
  if (!named.has(name)) named.set(name, new Fact(kind, name));
  return named.get(name);
}

for (const [kind, name, meaning, expected, topic] of catalogueData.reference.descriptions) {
  if (kind === "detail") detailMeanings.set(name, meaning);
  else Object.assign(addFact(kind, name), {meaning, expected, topic});
}
for (const [kind, rows] of Object.entries(catalogueData.facts)) {
  for (const [nameText, values, marks] of rows) {
    const name = catalogueData.texts[nameText];
    const fact = name ? addFact(kind, name) : new Fact(kind, "");
    // Two names may have become one when their invalid bytes were replaced.
    fact.values.push(...values);
    fact.marks.push(...marks);
    if (!name) fallbacks.set(kind, fact);
    if (["rule", "trait", "measure"].includes(kind) && name.includes("@")) {
      fact.general = addFact(kind, name.split("@")[0]);
      fact.general.exceptions.push(fact);
    }
  }
}

/** The facts of a kind, without those that narrow another. */
function factsOf(kind) {
  return [...factsByKind.get(kind).values()].filter((fact) => fact.general === fact);
}

function factsWithExceptions(kind) {
  return factsOf(kind).flatMap((fact) => [fact, ...fact.exceptions]);
}

function isObserved(value) {
  return ["observed", "simulated"].includes(value?.evidence);
}

/** For extensions, features and formats. */
function isYes(value) {
  return value.text.startsWith("yes");
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function distinct(items) {
  return [...new Set(items)];
}

function personaCount(someDevices) {
  return distinct(someDevices.map((device) => device.persona)).length;
}

/** Whether the texts contain every word of the search, in any letter case. */
function matchesSearch(search, ...texts) {
  const whole = texts.join(" ").toLowerCase();
  return search.toLowerCase().split(/\s+/).every((word) => whole.includes(word));
}

// How an outcome of a rule stands to the specification.
const REACTIONS = new Map([
  ["specified", {glyph: "✓", word: "✓", meaning: "as specified"}],
  ["accepts", {glyph: "A", word: "accepts", meaning: "accepts a call that should fail"}],
  ["code", {glyph: "E", word: "other code", meaning: "returns another error code"}],
  ["elsewhere", {glyph: "C", word: "other call", meaning: "reports the error from another call"}],
  ["refuses", {glyph: "R", word: "refuses", meaning: "refuses a valid call"}],
  ["breaks", {glyph: "!", meaning: "crashes, hangs or moves wrong data"}],
]);

function reactionOf(rule, {text}) {
  const {expected} = rule.general;
  if (text === expected) return "specified";
  if (["crashes", "hangs", "wrong_data"].includes(text)) return "breaks";
  if (text === "accepted") return "accepts";
  if (expected === "accepted") return "refuses";
  // NULL is how a function without an error code reports one.
  if (text === "refused") return "specified";
  return text.includes(" at ") ? "elsewhere" : "code";
}

const SHORT_PLATFORM_NAMES = [
  [/^AMD Accelerated/, "AMD"], [/^NVIDIA CUDA$/, "NVIDIA"], [/^Portable Computing/, "PoCL"],
  [/^Intel\(R\) /, "Intel TYPE"],
];

/** The drivers on which conduct was observed: {name, version, title, devices}. */
function probedDrivers() {
  const probed = devices.filter((device) => device.persona.isProbed);
  const groups = groupBy(probed, driverTitle);
  return [...groups].map(([title, members]) => {
    const [{platform, driver, type}] = members;
    const name = SHORT_PLATFORM_NAMES.find(([pattern]) => pattern.test(platform.name))?.[1]
      .replace("TYPE", type);
    const version = driver.match(/\d+(\.\d+)?/)?.[0] ?? "";
    return {name: name ?? platform.name, version, title, devices: members};
  }).sort((a, b) => `${a.name} ${a.version}`.localeCompare(`${b.name} ${b.version}`, "en"));
}

function driverTitle(device) {
  return `${device.platform.name}, driver ${device.driver}`;
}
