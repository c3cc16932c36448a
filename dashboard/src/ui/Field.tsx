import type { ComponentChildren, InputHTMLAttributes } from 'preact';

export function Field({ label, hint, children }: { label: string; hint?: string; children: ComponentChildren }) {
  return (
    <div class="field">
      <label>
        {label}
        {children}
      </label>
      {hint && <small>{hint}</small>}
    </div>
  );
}

interface ChoiceProps extends Pick<InputHTMLAttributes, 'name' | 'value' | 'checked' | 'defaultChecked' | 'onChange'> {
  type: 'radio' | 'checkbox';
  label: string;
  hint?: string;
}

export function Choice({ label, hint, ...input }: ChoiceProps) {
  return (
    <label class="choice">
      <input {...input} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}
