declare module '@deepseek-ai/dsh-typert-protocol' {
  export class TypertRemoteService {
    constructor(context: unknown, name: string)
  }
  export function Remote(options: { mode: 'stream' }): (method: unknown, context: ClassMethodDecoratorContext) => void
}
