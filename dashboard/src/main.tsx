import { render } from 'preact';
import { App } from './shell/App';
import '@xterm/xterm/css/xterm.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/overlays.css';
import './styles/shell.css';
import './styles/screens.css';
import './styles/stage.css';
import './styles/screen.css';
import './styles/history.css';
import './styles/snapshots.css';
import './styles/dock.css';
import './styles/terminal.css';
import './styles/table.css';
import './styles/hosts.css';
import './styles/reference.css';

render(<App />, document.body);
