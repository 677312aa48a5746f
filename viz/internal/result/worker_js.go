package result

import (
	"bytes"
	"encoding/gob"
	"syscall/js"
)

// The programs that a Web Worker can run, by their files' names.
const (
	engineProgram    = "app"
	documentsProgram = "documents"
)

// A request starts a job in a worker, or cancels it if Job is nil.
type request struct {
	ID  uint64
	Job Job
}

// A wire turns values into byte arrays and back. Each end keeps one for good,
// since gob describes a type only the first time it sends it.
type wire struct {
	out, in bytes.Buffer
	encoder *gob.Encoder
	decoder *gob.Decoder
}

func newWire() *wire {
	w := &wire{}
	w.encoder, w.decoder = gob.NewEncoder(&w.out), gob.NewDecoder(&w.in)
	return w
}

func (w *wire) encode(value any) js.Value {
	w.out.Reset()
	if err := w.encoder.Encode(value); err != nil {
		panic(err) // a type that was not registered
	}
	array := js.Global().Get("Uint8Array").New(w.out.Len())
	js.CopyBytesToJS(array, w.out.Bytes())
	return array
}

func (w *wire) decode(array js.Value, value any) {
	w.in.Grow(array.Length())
	data := w.in.AvailableBuffer()[:array.Length()]
	js.CopyBytesToGo(data, array)
	w.in.Write(data)
	if err := w.decoder.Decode(value); err != nil {
		panic(err) // both ends are the same release
	}
}

// InWorker reports whether the program is running in a Web Worker.
func InWorker() bool { return js.Global().Get("ringscopeServe").Truthy() }

// Serve answers the page's requests for good. It is a Web Worker's main.
func Serve(documents Documents) {
	w := newWire()
	server := NewServer(func(m Message) { js.Global().Call("ringscopeReply", w.encode(m)) }, documents)
	js.Global().Call("ringscopeServe", js.FuncOf(func(_ js.Value, args []js.Value) any {
		var r request
		if w.decode(args[0], &r); r.Job == nil {
			server.Cancel(r.ID)
		} else {
			server.Start(r.ID, r.Job)
		}
		return nil
	}))
	select {}
}

// A worker is the Runner for one Web Worker, which it starts when there is
// something to do, and again if it dies.
type worker struct {
	program string
	deliver func(Message)

	handle    js.Value
	callbacks [2]js.Func
	wire      *wire
	running   map[uint64]bool
}

func newWorker(program string, deliver func(Message)) *worker {
	return &worker{program: program, deliver: deliver, running: map[uint64]bool{}}
}

func (w *worker) Start(id uint64, job Job) {
	if w.wire == nil {
		w.wire = newWire()
		w.callbacks = [2]js.Func{js.FuncOf(w.received), js.FuncOf(w.died)}
		w.handle = js.Global().Call("ringscopeSpawn", w.program, w.callbacks[0], w.callbacks[1])
	}
	w.running[id] = true
	w.handle.Call("post", w.wire.encode(request{id, job}))
}

func (w *worker) Cancel(id uint64) {
	if w.running[id] {
		delete(w.running, id)
		w.handle.Call("post", w.wire.encode(request{ID: id}))
	}
}

func (w *worker) received(_ js.Value, args []js.Value) any {
	var m Message
	if w.wire.decode(args[0], &m); m.Done {
		delete(w.running, m.ID)
	}
	w.deliver(m)
	return nil
}

func (w *worker) died(_ js.Value, args []js.Value) any {
	w.stop()
	for id := range w.running {
		delete(w.running, id)
		w.deliver(Message{ID: id, Done: true, Lost: true, Err: args[0].String()})
	}
	return nil
}

func (w *worker) stop() {
	if w.wire != nil {
		w.handle.Call("stop")
		w.callbacks[0].Release()
		w.callbacks[1].Release()
		w.wire = nil
	}
}

// workers sends each job to the program that can do it. The parsers and reports
// are a download of their own, which most visits never need.
type workers struct{ engine, documents *worker }

// NewWorkers returns the page's Runner.
func NewWorkers(deliver func(Message)) Runner {
	return workers{newWorker(engineProgram, deliver), newWorker(documentsProgram, deliver)}
}

func (w workers) Start(id uint64, job Job) {
	if _, ok := job.(documentJob); ok {
		w.documents.Start(id, job)
	} else {
		w.engine.Start(id, job)
	}
}

func (w workers) Cancel(id uint64) {
	w.engine.Cancel(id)
	w.documents.Cancel(id)
}
