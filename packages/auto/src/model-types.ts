// Compile-time knowledge of the registered models: their names, options and tasks.
import type { Task } from "@tunekit/model";
import type { ALIASES, MODELS } from "./model-registry.js";
import type { Model } from "./predictions.js";

type Registry = typeof MODELS;

/** The name of a registered model. */
export type ModelName = keyof Registry;

type RemoveSeparators<Text> = Text extends `${infer Head}${"-" | "_" | " "}${infer Tail}`
  ? RemoveSeparators<`${Head}${Tail}`>
  : Text;

/** The registered classes, by normalized name. A class name, such as "kfcregressor", has one task. */
type ClassesByKey = {
  [Name in ModelName as RemoveSeparators<Name>]: Registry[Name][keyof Registry[Name] & Task];
} & {
  [Alias in keyof typeof ALIASES]: ClassesOf<(typeof ALIASES)[Alias], Task>;
} & {
  [Name in ModelName as `${RemoveSeparators<Name>}regressor`]: ClassesOf<Name, "regression">;
} & {
  [Name in ModelName as `${RemoveSeparators<Name>}classifier`]: ClassesOf<Name, "classification">;
};

type ClassesOf<Name extends ModelName, T extends Task> = Registry[Name][keyof Registry[Name] & T];

/** The classes that a literal name denotes, as `findModel` resolves it; `never` if there are none. */
type FindClasses<Name extends string> = ClassesByKey[keyof ClassesByKey &
  RemoveSeparators<Lowercase<Name>>];

/** `M`, unless it is a literal that names no model. A `string` is checked at run time. */
export type CheckedModel<M> = M extends string
  ? string extends M
    ? M
    : [FindClasses<M>] extends [never]
      ? ModelName
      : M
  : M;

/** The estimators that a name or an estimator can give. */
export type EstimatorOf<M> = M extends string
  ? string extends M
    ? Model
    : Extract<InstanceOf<FindClasses<M>>, Model>
  : Extract<M, Model>;

type InstanceOf<Class> = Class extends new (options: never) => infer Instance ? Instance : never;

/** The options that a table's model accepts in a second form. */
interface TableForms {
  machines: readonly unknown[] | "precomputed";
  penaltyGroups: "columns" | Readonly<Record<string, readonly string[]>>;
}

type WidenOptions<Options> = {
  [Key in keyof Options]?: Options[Key] | TableForms[Key & keyof TableForms];
};

type OptionsOfClass<Class> = Class extends new (
  options: infer Options,
) => unknown
  ? WidenOptions<NonNullable<Options>>
  : never;

/** The constructor options of a literal model name. They are unchecked for any other `M`. */
export type ModelOptions<M> = M extends string
  ? string extends M
    ? Record<string, unknown>
    : OptionsOfClass<FindClasses<M>>
  : Record<string, unknown>;
