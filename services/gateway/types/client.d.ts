/** Makes one of a service's unary calls. */
type Client<Service extends Record<keyof Service, { request: object; response: object }>> = <
  Method extends keyof Service & string,
>(
  method: Method,
  request: Api.Given<Service[Method]["request"]>,
) => Promise<Service[Method]["response"]>;

type GameRequest<Method extends keyof Api.GameService> = Api.Given<Api.GameService[Method]["request"]>;
type GameResponse<Method extends keyof Api.GameService> = Api.GameService[Method]["response"];

/** What an element may be given to hold. Text is only ever text, and what is false or absent is left out. */
type Child = Node | string | number | false | null | undefined | Child[];

/** Attributes, `on…` listeners and `--…` custom properties. A string alone is the class. */
type Attributes = string | Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;
