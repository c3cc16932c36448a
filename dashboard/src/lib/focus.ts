/** Whether a text field has the keyboard. The live view and the terminals each read their keys from one. */
export const isTyping = (): boolean => document.activeElement?.matches('textarea, input') ?? false;
