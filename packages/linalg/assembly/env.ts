// Declarations of core functions for other modules. `Workspace.instantiate` supplies every core
// export under the import name "env", which the compiler derives from this file's name.

export declare function exp(x: usize, factor: f64, out: usize, n: i32): void;
export declare function log(x: usize, out: usize, n: i32): void;
export declare function dot(a: usize, b: usize, n: i32): f64;
export declare function shiftScale(x: usize, shift: f64, factor: f64, out: usize, n: i32): void;
export declare function multiply(a: usize, b: usize, out: usize, n: i32): void;
