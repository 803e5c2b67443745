import { DataFactory, Writer, type Literal, type NamedNode } from "n3";
import type { RuleSet } from "../types";
import { toTriples, type Node, type Triple } from "./triples";
import type { Judge } from "./types";

const { literal, namedNode } = DataFactory;
const PREFIXES = {
  belay: "urn:belay:terms:",
  rdfs: "http://www.w3.org/2000/01/rdf-schema#",
  xsd: "http://www.w3.org/2001/XMLSchema#",
};
const TYPE = namedNode("http://www.w3.org/1999/02/22-rdf-syntax-ns#type");

/** The triples of `toTriples`, with a type and a label for each node. */
export async function toTurtle(rules: RuleSet, judge?: Judge): Promise<string> {
  const triples = await toTriples(rules, judge);
  const nodes = new Map<string, { node: Node; about: Triple[] }>();
  const entryOf = (node: Node): { node: Node; about: Triple[] } => {
    const entry = nodes.get(iriOf(node)) ?? { node, about: [] };
    nodes.set(iriOf(node), entry);
    return entry;
  };
  for (const triple of triples) entryOf(triple.subject).about.push(triple);
  for (const { object } of triples) if (typeof object === "object") entryOf(object);

  const writer = new Writer({ prefixes: PREFIXES });
  for (const [iri, { node, about }] of nodes) {
    const subject = namedNode(iri);
    writer.addQuad(subject, TYPE, term(node.type.replace(/^./, (it) => it.toUpperCase())));
    writer.addQuad(subject, namedNode(`${PREFIXES.rdfs}label`), objectOf(node.name));
    for (const it of about) writer.addQuad(subject, term(it.predicate), objectOf(it.object));
  }
  return new Promise((resolve, reject) => {
    writer.end((error, text: string) => (error ? reject(error) : resolve(text)));
  });
}

function term(name: string): NamedNode {
  return namedNode(PREFIXES.belay + name);
}

function iriOf({ type, name }: Node): string {
  return `urn:belay:${type}:${encodeURIComponent(wellFormed(name)).replaceAll("%2F", "/")}`;
}

function objectOf(object: Triple["object"]): NamedNode | Literal {
  if (typeof object === "object") return namedNode(iriOf(object));
  if (typeof object === "string") return literal(wellFormed(object));
  const type = typeof object === "number" ? "integer" : "boolean";
  return literal(String(object), namedNode(PREFIXES.xsd + type));
}

/** Half of a surrogate pair has no UTF-8 form. */
function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\ufffd");
}
