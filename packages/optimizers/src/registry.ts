import { formatValue, TunekitError } from "@tunekit/linalg";
import {
  describePart,
  type PartInput,
  partRule,
  type Rule,
  readOptions,
  rule,
} from "@tunekit/options";
import { adam } from "./descent/adam.js";
import { createDescentRules, descent, type UpdateRule } from "./descent/descent.js";
import { gd } from "./descent/gd.js";
import { momentum } from "./descent/momentum.js";
import { grid } from "./grid.js";
import { lbfgs } from "./lbfgs/lbfgs.js";
import { type Optimizer, pickOptions } from "./optimizer.js";

/** An optimizer, an update rule, or the name or description of a registered optimizer. */
export type OptimizerInput = PartInput<Optimizer | UpdateRule>;

type Factory = (options: never) => Optimizer;

/** Each optimizer's factory by name. `OptimizerFactory.register` adds to it. */
const factories: Record<string, Factory> = { gd, momentum, adam, lbfgs, grid };

/** The categories of registered optimizers. Those of a built-in follow from its family. */
const registeredCategories = new Map<string, readonly string[]>();
const FAMILY_CATEGORIES = { gradient: ["optimizer", "gradient"], search: ["search"] };

function isUpdateRule(value: unknown): value is UpdateRule {
  return typeof Object(value).step === "function";
}

/** Creates the rule that converts any {@link OptimizerInput} to an optimizer. */
export function optimizerRule(): Rule<Optimizer> {
  return (value, where) => {
    if (isUpdateRule(value)) return descent(value);
    const optimizer = partRule<Optimizer>("optimizer", factories, ["optimize"])(value, where);
    rule.string()(optimizer.name, `${where}.name`);
    rule.oneOf(["gradient", "search"])(optimizer.family, `${where}.family`);
    if (typeof optimizer.options !== "object") {
      rule.throwInvalidOption(`${where}.options`, "an object", optimizer.options);
    }
    return optimizer;
  };
}

/** Gives a custom optimizer its registered name, which progress reports and saved models use. */
function renameOptimizer(optimizer: Optimizer, name: string): Optimizer {
  if (describePart(optimizer)) return optimizer;
  return {
    name,
    family: optimizer.family,
    options: optimizer.options,
    optimize: (run) => optimizer.optimize(run),
    reconfigure: (options) => renameOptimizer(optimizer.reconfigure?.(options) ?? optimizer, name),
  };
}

/** The registry of optimizers. A registered name is valid wherever an optimizer is accepted. */
export const OptimizerFactory = {
  /** Creates the optimizer registered as `name`. */
  create(name: string, options?: object): Optimizer {
    return optimizerRule()({ name, options }, "OptimizerFactory.create: name");
  },

  /**
   * Registers an optimizer under a new name. `create` receives the options and returns an
   * optimizer, or an update rule, which then runs with those options that `gd` accepts.
   */
  register<Options extends object = Record<string, never>>(
    name: string,
    create: (options: Options) => Optimizer | UpdateRule,
    options?: { categories?: readonly string[] },
  ): void {
    const caller = "OptimizerFactory.register";
    rule.string()(name, `${caller}: name`);
    rule.callback()(create, `${caller}: create`);
    const { categories } = readOptions(caller, options, {
      categories: rule.optional(rule.list(rule.string(), 0), FAMILY_CATEGORIES.gradient),
    });
    if (Object.hasOwn(factories, name)) {
      const message = `${caller}: the name ${formatValue(name)} is taken.`;
      throw new TunekitError("invalid_option", message);
    }
    const createRegistered = (given = {} as Options): Optimizer => {
      const created = create(given);
      const optimizer = isUpdateRule(created)
        ? descent(created, pickOptions(given, createDescentRules()))
        : created;
      const where = `The optimizer registered as ${formatValue(name)}`;
      return renameOptimizer(optimizerRule()(optimizer, where), name);
    };
    // Assignment would treat the name "__proto__" specially.
    Object.defineProperty(factories, name, { value: createRegistered, enumerable: true });
    registeredCategories.set(name, categories);
  },

  /** The sorted names of all optimizers, or of those in `category`. */
  available(category?: string): string[] {
    const names = Object.keys(factories).sort();
    if (category === undefined) return names;
    return names.filter((name) => OptimizerFactory.supports(name, category));
  },

  /** Whether an optimizer of that name is registered under `category`. */
  supports(name: string, category: string): boolean {
    if (!Object.hasOwn(factories, name)) return false;
    const categories =
      registeredCategories.get(name) ?? FAMILY_CATEGORIES[OptimizerFactory.create(name).family];
    return categories.includes(category);
  },
};
