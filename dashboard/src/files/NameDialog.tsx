import { textOf } from '../lib/form';
import { FormDialog } from '../ui/Dialog';
import { Field } from '../ui/Field';
import { pathForName } from './paths';

interface Props {
  title: string;
  action: string;
  folder: string;
  name?: string;
  /** Gets the path of the name in `folder`. */
  onSubmit: (path: string) => Promise<unknown>;
  onClose: () => void;
}

export function NameDialog({ folder, name, onSubmit, ...dialog }: Props) {
  return (
    <FormDialog {...dialog} onSubmit={async (form) => onSubmit(pathForName(folder, textOf(form, 'name')))}>
      <Field label="Name">
        <input name="name" defaultValue={name} autocomplete="off" autocapitalize="off" required autofocus />
      </Field>
    </FormDialog>
  );
}
