// All that the example uses of Node, so that checking it needs no package.
declare const process: {
  argv: string[];
  env: Record<string, string | undefined>;
  stdout: { write(text: string): void };
};
